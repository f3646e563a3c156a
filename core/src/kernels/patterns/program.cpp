#include "kernels/patterns/program.hpp"

#include "fusion/draft.hpp"

namespace omniarray::detail {
namespace {

using Kind = PatternText::Kind;

constexpr std::array<int, 3> operand(int value = OA_NONE) { return {value, OA_NONE, OA_NONE}; }

class PatternLowering {
 public:
  explicit PatternLowering(const PatternRequest& request)
      : request_(request),
        code_(request.code),
        call_(request.call),
        position_(request.shape.size()) {
    first_words_.push_back(0);
    for (const BoundArgument& argument : call_.arguments) {
      first_words_.push_back(first_words_.back() + static_cast<int>(argument.value.size()));
    }
  }

  Plan run(std::string source) {
    draft_.user.text = std::move(source);
    const Kind kind = request_.text.kind;
    const Layout leader = leading_layout();
    loop_ = draft_.add_loop(OA_NONE, request_.shape,
                            axes_by_stride(~request_.combined_axes, leader), position_);
    int total = OA_NONE;
    if (product(request_.shape) == 0) {
      total = draft_.add_call({pattern_names::neutral}, total_type(), 0);
    } else if (kind != Kind::elementwise) {
      total = lower_total(axes_by_stride(request_.combined_axes, leader));
    }
    kind == Kind::reduction ? lower_finish(total) : lower_store(total);

    Program program = finish(std::move(draft_), plan_);
    program.name = call_.signature->name;
    if (!program.fits(call_.device)) {
      fail<ValueError>(program.name, "its arguments take more than the {} bytes that {} allows",
                       call_.device.declared().max_argument_bytes, call_.device.info().id);
    }
    plan_.kernel = Kernel::get(call_.device, std::move(program));
    return std::move(plan_);
  }

 private:
  [[nodiscard]] const Region& region(int number) const { return *call_.arguments[number].region; }
  [[nodiscard]] const DataType& type(int number) const {
    return call_.signature->parameters[number].type;
  }

  /// The layout whose order the loops follow.
  [[nodiscard]] Layout leading_layout() const {
    const std::vector<int>& outputs = code_.store.outputs;
    return outputs.empty() ? Layout::dense(request_.shape) : region(outputs.front()).layout;
  }

  DType user_type(const char* name, std::size_t bytes) {
    draft_.user.types.push_back({name, static_cast<std::uint32_t>(bytes)});
    return static_cast<DType>(OA_FIRST_USER_TYPE + draft_.user.types.size() - 1);
  }

  DType total_type() {
    return code_.total.is_number() ? code_.total.dtype
                                   : user_type(pattern_names::total, code_.total.bytes);
  }

  int lower_total(const Dims& axes) {
    const bool is_scan = request_.text.kind == Kind::scan;
    draft_.kind = is_scan ? OA_PROGRAM_SCAN : OA_PROGRAM_REDUCE;
    draft_.user.neutral = pattern_names::neutral;
    draft_.user.combine = pattern_names::combine;
    loop_ = draft_.main_loop = draft_.add_loop(0, request_.shape, axes, position_);
    const DType dtype = total_type();
    return draft_.add(is_scan ? OA_OP_SCAN : OA_OP_REDUCE, dtype, operand(call(code_.map, dtype)),
                      loop_, request_.text.is_exclusive ? OA_EXCLUSIVE : OA_NONE, OA_COMBINE_USER);
  }

  void lower_finish(int total) {
    const int result = static_cast<int>(call_.arguments.size()) - 1;
    store(result, draft_.add_call({pattern_names::finish, {total}}, type(result).dtype, 0), 0);
  }

  void lower_store(int total) {
    const std::vector<int>& outputs = code_.store.outputs;
    if (outputs.empty()) {
      const int value = call(code_.store, int32, total);
      draft_.steps[value].is_effect = true;
    } else if (outputs.size() == 1) {
      store(outputs.front(), call(code_.store, type(outputs.front()).dtype, total), loop_);
    } else {
      const int all =
          call(code_.store, user_type(pattern_names::outputs, 8 * outputs.size()), total);
      for (const int number : outputs) {
        store(number,
              draft_.add_call({fmt::format("{}{}", pattern_names::getter, number), {all}},
                              type(number).dtype, loop_),
              loop_);
      }
    }
  }

  void store(int number, int value, int loop) {
    const DType dtype = type(number).dtype;
    const int slot = draft_.add_slot({Binding::Role::output, number}, dtype);
    draft_.add(OA_OP_STORE, dtype, operand(value), loop,
               draft_.add_access(slot, locate(region(number).layout, position_)));
  }

  int scalar(int word, DType dtype) {
    return draft_.add(OA_OP_SCALAR, dtype, operand(), 0, intern(plan_.scalars, word));
  }

  /// A LOAD from a slot, or without one an INDEX.
  int along(const Layout& layout, int slot, DType dtype) {
    const Address address = locate(layout, position_);
    return draft_.add(slot == OA_NONE ? OA_OP_INDEX : OA_OP_LOAD, dtype, operand(),
                      draft_.loop_of(address), draft_.add_access(slot, address));
  }

  int pointer(Binding binding, std::size_t byte_offset) {
    return draft_.add_access(draft_.add_slot(binding, uint8),
                             {.offset = static_cast<std::int64_t>(byte_offset)});
  }

  int call(const Stage& stage, DType dtype, int total = OA_NONE) {
    UserCode::Call made{stage.function};
    if (stage.takes_total) made.values.push_back(total);
    for (const int number : stage.values) {
      const DType own = type(number).is_number() ? type(number).dtype : uint64;
      if (code_.usages[number].reach == Reach::element) {
        made.values.push_back(along(region(number).layout,
                                    draft_.add_slot({Binding::Role::input, number}, own), own));
      }
      for (int word = first_words_[number]; word < first_words_[number + 1]; ++word) {
        made.values.push_back(scalar(word, own));
      }
    }
    if (stage.takes_position)
      made.values.push_back(along(Layout::dense(request_.shape), OA_NONE, int64));
    if (stage.takes_count) made.values.push_back(scalar(first_words_.back(), int64));
    const bool is_store = &stage == &code_.store;
    for (const int number : stage.tables) {
      const std::optional<Region>& table = call_.arguments[number].region;
      const bool is_written = is_store && call_.signature->parameters[number].may_write;
      made.pointers.push_back(
          pointer({is_written ? Binding::Role::output : Binding::Role::input, number},
                  table && table->bytes() != 0 ? table->byte_offset() : 0));
    }
    if (request_.is_checked && !stage.tables.empty()) {
      made.pointers.push_back(pointer({Binding::Role::error_words, is_store ? 1 : 0}, 0));
    }
    return draft_.add_call(std::move(made), dtype, loop_);
  }

  const PatternRequest& request_;
  const PatternCode& code_;
  const Invocation& call_;
  std::vector<int> first_words_;  // per argument, and one past the last
  Position position_;
  int loop_ = 0;  // the innermost
  Draft draft_;
  Plan plan_;
};

}  // namespace

Plan plan_pattern(const PatternRequest& request, std::string source) {
  return PatternLowering(request).run(std::move(source));
}

}  // namespace omniarray::detail
