#include "kernels/source/bounds.hpp"

#include <algorithm>
#include <embedded/bounds_checks.cl.hpp>

#include "kernels/source/body.hpp"
#include "kernels/source/builtins.hpp"
#include "kernels/source/declarations.hpp"
#include "kernels/source/edits.hpp"
#include "kernels/source/preprocessor.hpp"

namespace omniarray::detail {
namespace {

constexpr int unchecked_bit = 63;

std::uint64_t bit_of(std::size_t parameter) {
  return std::uint64_t{1} << parameter % unchecked_bit;
}

std::string mask_literal(std::uint64_t mask) { return fmt::format("{:#x}UL", mask); }

/// The number in a name such as vstore_half4_rte, or 1.
std::size_t lanes_of(const std::string& name) {
  const std::size_t digit = name.find_first_of("12348");
  return digit == std::string::npos ? 1 : name[digit] == '1' ? 16 : name[digit] - '0';
}

/// Every function has `oa_checks`. One that is no entry gets it as a parameter, followed by the
/// origins of each of its own parameters.
class Rewrite {
 public:
  Rewrite(const Module& module, const Target& target)
      : module_(module), target_(target), tokens_(module.tokens()), edits_(tokens_) {}

  CheckedSource run() {
    for (const std::string& name : target_.entries) survey(*module_.find(name));
    if (takes_report_.empty()) return {module_.tokens()};
    find_collective_functions();
    for (const Function& function : module_.functions()) {
      is_in_entry_ = is_entry(function.name);
      add_parameters(function);
      if (function.is_defined()) check_body(function);
    }
    for (const std::string& name : target_.entries) begin_checks(*module_.find(name));

    const std::size_t sink = report_sizes + most_parameters_;
    const BuildOptions options(fmt::format(
        "-DOA_PARAMETERS={} -DOA_REPORT_PARAMETER={} -DOA_REPORT_OFFSET={} -DOA_REPORT_SIZES={} "
        "-DOA_REPORT_SINK={} -DOA_CONSTANT_SINK_BYTES={} -DOA_HAS_LOCAL={:d}",
        most_parameters_, +report_parameter, +report_offset, +report_sizes, sink,
        sink_bytes(Space::constant), largest_access_.contains(Space::local)));
    Tokens tokens = Preprocessor(options, false)
                        .run(std::string(embedded::bounds_checks_cl) + copies_, "bounds checks");
    for (Token& token : tokens) token.place = {};
    append(tokens, edits_.applied());
    return {std::move(tokens), {sink + (sink_bytes(Space::global) + 7) / 8, std::move(arrays_)}};
  }

 private:
  [[nodiscard]] bool is_entry(const std::string& name) const {
    return std::ranges::count(target_.entries, name) != 0;
  }

  /// With room to align an access.
  [[nodiscard]] std::size_t sink_bytes(Space space) const {
    const std::size_t bytes = largest_access_.contains(space) ? largest_access_.at(space) : 1;
    return bytes + std::min<std::size_t>(bytes, 128);
  }

  void survey(const Function& entry) {
    const ParameterList parameters(module_, entry);
    most_parameters_ = std::max(most_parameters_, parameters.all.size());
    for (const DeclaredParameter& parameter : parameters.all) {
      if (parameter.type.form != Type::Form::pointer) continue;
      takes_report_.insert(entry.name);
      const Space space = space_of(*parameter.type.element);
      if (space != Space::none) largest_access_[space] = 1;
    }
  }

  [[nodiscard]] bool has_collective_call(TokenRange range) const {
    for (std::size_t at = range.begin; at < range.end; ++at) {
      const std::string& name = tokens_[at].text;
      if (is_called(tokens_, at) && (is_collective(name) || collective_.contains(name)))
        return true;
    }
    return false;
  }

  void find_collective_functions() {
    for (bool has_grown = true; has_grown;) {
      has_grown = false;
      for (const Function& function : module_.functions()) {
        if (has_collective_call(function.body))
          has_grown |= collective_.insert(function.name).second;
      }
    }
  }

  void add_parameters(const Function& function) {
    if (is_in_entry_) {
      if (takes_report_.contains(function.name)) {
        edits_.insert(function.parameters.end, ", __global void* oa_report");
      }
      return;
    }
    const std::size_t count = ParameterList(module_, function).all.size();
    if (count == 0) edits_.erase(function.parameters);
    std::string text = count == 0 ? "oa_bounds* oa_checks" : ", oa_bounds* oa_checks";
    for (std::size_t n = 0; n < count; ++n) text += fmt::format(", ulong oa_origins_{}", n);
    edits_.insert(function.parameters.end, text);
  }

  void begin_checks(const Function& entry) {
    std::string watches;
    std::uint64_t all_global = 0;
    const ParameterList parameters(module_, entry);
    for (std::size_t n = 0; n < parameters.all.size(); ++n) {
      const DeclaredParameter& parameter = parameters.all[n];
      if (parameter.type.form != Type::Form::pointer || parameter.name.empty()) continue;
      if (space_of(*parameter.type.element) == Space::global) all_global |= bit_of(n);
      watches += fmt::format("oa_watch(oa_checks, {}, (ulong){});", n, parameter.name);
    }
    const std::size_t at = entry.body.begin + 1;
    edits_.insert(at, fmt::format("oa_bounds oa_own_checks; oa_bounds* oa_checks = &oa_own_checks;"
                                  "oa_begin_checks(oa_checks, {}, {}); {}",
                                  takes_report_.contains(entry.name) ? "oa_report" : "0",
                                  mask_literal(all_global), watches));
    if (largest_access_.contains(Space::local)) {
      edits_.insert(
          at, fmt::format("__local uchar oa_local_sink[{}]; oa_checks->local_sink = oa_local_sink;",
                          sink_bytes(Space::local)));
    }
  }

  /// An expression for the mask. None if the memory may be no argument's.
  [[nodiscard]] std::optional<std::string> mask_of(const Origins& origins, Space space) const {
    if (!largest_access_.contains(space) || origins.contains(variable_origin)) return {};
    if (origins.empty() || origins.contains(unknown_origin)) {
      // Local and constant memory may be declared in the source, and global memory cannot.
      if (space == Space::global) return "oa_checks->all_global";
      return {};
    }
    std::string mask;
    for (const int n : origins) {
      if (!mask.empty()) mask += " | ";
      mask += is_in_entry_ ? mask_literal(bit_of(n)) : fmt::format("oa_origins_{}", n);
    }
    return mask;
  }

  /// The start of an expression that checks a pointer. It goes on with the bytes to skip.
  std::optional<std::string> check_of(const Access& access) {
    const Object& object = access.object;
    const std::optional<std::string> mask = mask_of(access.origins, object.space);
    if (!mask || object.builtin == "void") return {};
    if (object.bytes == 0 || object.spelling.empty()) {
      fail_at(tokens_[access.range.begin].place,
              "bounds checks cannot tell the type or the size of what is accessed here; give the "
              "type a name and plain integer extents, or unset OMNIARRAY_CHECK");
    }
    largest_access_[object.space] = std::max(largest_access_[object.space], object.bytes);
    return fmt::format("({}*)oa_checked{}(oa_checks, {}, {}, {:d}, ", object.spelling,
                       keyword(object.space), *mask, object.bytes, access.writes);
  }

  /// Only the whole array counts, since kernels do run on from one row into the next.
  void check_array_access(const Access& access) {
    const std::string& name = tokens_[access.array->first].text;
    const Type& type = access.array->second;
    const Object& object = access.object;
    if (type.data.bytes == 0 || object.bytes == 0 || object.spelling.empty()) return;
    edits_.wrap(access.range,
                fmt::format("(*({0}*)(({1} uchar*){2} + oa_checked_offset(oa_checks, {3}, {4}, "
                            "{5}, (ulong){2}, (ulong)&(",
                            object.spelling, keyword(object.space), name,
                            first_reported_array + arrays_.size(), type.data.bytes, object.bytes),
                "))))");
    arrays_.push_back({name, type.data.bytes, data_type(innermost(type)).bytes});
  }

  void check_access(const Access& access) {
    if (access.array) return check_array_access(access);
    const std::optional<std::string> check = check_of(access);
    if (!check) return;
    edits_.wrap(access.range,
                fmt::format("({}{}0, ({} uchar*){}(", access.is_pointer ? "" : "*", *check,
                            keyword(access.object.space), access.is_pointer ? "" : "&"),
                ")))");
  }

  /// vloadN(offset, pointer) becomes vloadN(0, check(offset * stride, pointer)), and so for
  /// vstoreN.
  void check_vector_access(const std::string& name, const Call& call) {
    if (call.arguments.size() < 2 || !call.arguments.back().pointee) return;
    const CallArgument& offset = call.arguments[call.arguments.size() - 2];
    const CallArgument& pointer = call.arguments.back();
    Access access{pointer.range, *pointer.pointee, pointer.origins, name.starts_with("vstore")};
    const std::size_t lanes = lanes_of(name);
    const bool is_padded = lanes == 3 && name.find("a_half") != std::string::npos;
    const std::size_t stride = access.object.bytes * (is_padded ? 4 : lanes);
    access.object.bytes *= lanes;
    const std::optional<std::string> check = check_of(access);
    if (!check) return;
    edits_.wrap(offset.range, fmt::format("{} * (ulong)(", stride), ")");
    edits_.wrap(pointer.range, fmt::format("({} uchar*)(", keyword(access.object.space)), ")");
    edits_.wrap({offset.range.begin, pointer.range.end}, "(size_t)0, " + *check, ")");
  }

  void pass_origins(const Call& call, std::size_t count) {
    std::string text = call.arguments.empty() ? "oa_checks" : ", oa_checks";
    for (const CallArgument& argument : std::span(call.arguments).first(count)) {
      const Space space = argument.pointee ? argument.pointee->space : Space::none;
      text += ", " + mask_of(argument.origins, space)
                         .value_or(mask_literal(std::uint64_t{1} << unchecked_bit));
    }
    edits_.insert(call.close, text);
  }

  void check_group_copy(const std::string& name, const Call& call) {
    if (call.arguments.size() < 4 || !call.arguments[0].pointee) return;
    const Object& to = *call.arguments[0].pointee;
    const bool is_fetch = to.space == Space::local;
    const std::string wrapper = fmt::format("oa_copy_at_{}", call.name);
    const std::string common = fmt::format("{}, {}, {}", wrapper, to.builtin,
                                           is_fetch ? "__local, __global" : "__global, __local");
    copies_ += name == "async_work_group_copy"
                   ? fmt::format("OA_GROUP_COPY({})\n", common)
                   : fmt::format("OA_STRIDED_GROUP_COPY({}, {})\n", common,
                                 is_fetch ? "1, stride" : "stride, 1");
    edits_.respell(call.name, wrapper);
    pass_origins(call, 2);
  }

  void check_call(const Call& call) {
    const std::string& name = tokens_[call.name].text;
    if (takes_report_.contains(name)) {
      fail_at(tokens_[call.name].place,
              fmt::format("'{}' is an entry, so with bounds checks it cannot be called", name));
    }
    if (module_.find(name) != nullptr) {
      if (!is_entry(name)) pass_origins(call, call.arguments.size());
    } else if (is_group_copy(name)) {
      check_group_copy(name, call);
    } else if (name.starts_with("vload") || name.starts_with("vstore")) {
      check_vector_access(name, call);
    } else if (writes_through(name, 0)) {
      for (const CallArgument& argument : call.arguments) {
        if (!argument.pointee) continue;
        check_access({argument.range, *argument.pointee, argument.origins, true, true});
      }
    }
  }

  /// A function that only returned from inside a loop can now get past it.
  void add_last_return(const Function& function) {
    if (function.result.kind == DataType::Kind::nothing || function.is_overloadable) return;
    Type type = *module_.file_scope().find(function.name)->type.element;
    type.is_const = false;
    edits_.insert(function.body.end - 1,
                  type.form == Type::Form::record
                      ? fmt::format("{} oa_none; return oa_none;", cast_spelling(type))
                      : fmt::format("return ({})(0);", cast_spelling(type)));
  }

  void check_body(const Function& function) {
    const Body body = read_body(module_, function);
    for (const Access& access : body.accesses) check_access(access);
    for (const Call& call : body.calls) check_call(call);
    for (const Loop& loop : body.loops) {
      // A work-item that left such a loop alone would leave the others waiting.
      if (has_collective_call(loop.whole)) continue;
      if (loop.condition.begin == loop.condition.end) {
        edits_.insert(loop.condition.begin, "oa_may_loop(oa_checks)");
      } else {
        edits_.wrap(loop.condition, "(", ") && oa_may_loop(oa_checks)");
      }
    }
    if (!body.loops.empty()) add_last_return(function);
  }

  const Module& module_;
  const Target& target_;
  TokenSpan tokens_;
  Edits edits_;
  std::set<std::string> takes_report_;
  std::set<std::string> collective_;
  /// In bytes, for each space that an argument is in.
  std::map<Space, std::size_t> largest_access_;
  std::vector<ReportFormat::Array> arrays_;  ///< one for each access
  std::size_t most_parameters_ = 0;
  std::string copies_;  ///< uses of the macros for group copies
  bool is_in_entry_ = false;
};

}  // namespace

CheckedSource with_bounds_checks(const Module& module, const Target& target) {
  return Rewrite(module, target).run();
}

}  // namespace omniarray::detail
