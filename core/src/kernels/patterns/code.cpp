#include "kernels/patterns/code.hpp"

#include "ops/view.hpp"

namespace omniarray::detail {
namespace {

using fmt::format;
using Kind = PatternText::Kind;

/// The user's total, and its two functions.
constexpr std::string_view value_text = R"(
  oa_pattern_value oa_pattern_zero(void) { oa_pattern_value oa_result = HOLE; return oa_result; }
  oa_pattern_value oa_pattern_join(const oa_pattern_value a, const oa_pattern_value b) {
    oa_pattern_value oa_result = HOLE;
    return oa_result;
  })";

constexpr std::string_view plain_total_text = R"(
  typedef oa_pattern_value oa_pattern_total;
  oa_pattern_total oa_pattern_neutral(void) { return oa_pattern_zero(); }
  oa_pattern_total oa_pattern_combine(oa_pattern_total a, oa_pattern_total b) {
    return oa_pattern_join(a, b);
  })";

/// A segmented scan is a plain scan of values that know whether a segment starts among them.
constexpr std::string_view segmented_total_text = R"(
  typedef struct { oa_pattern_value value; int starts; } oa_pattern_total;
  oa_pattern_total oa_pattern_pair(oa_pattern_value value, int starts) {
    oa_pattern_total total;
    total.value = value;
    total.starts = starts;
    return total;
  }
  oa_pattern_total oa_pattern_neutral(void) { return oa_pattern_pair(oa_pattern_zero(), 0); }
  oa_pattern_total oa_pattern_combine(oa_pattern_total a, oa_pattern_total b) {
    if (b.starts) return b;
    return oa_pattern_pair(oa_pattern_join(a.value, b.value), a.starts);
  })";

class Generator {
 public:
  Generator(PatternCode& code, const PatternText& text, const Snippets& snippets)
      : code_(code), text_(text), snippets_(snippets), tokens_(std::move(code.declarations)) {}

  void run() {
    if (text_.kind != Kind::elementwise) write_map();
    if (text_.kind == Kind::reduction) {
      write_finish();
    } else {
      write_store();
    }
    code_.module.emplace(std::move(tokens_));
    code_.total = code_.module->type_named(pattern_names::total).value_or(DataType());
    if (code_.total.bytes > OA_MAX_USER_TOTAL_BYTES) {
      fail<CompileError>(text_.options.name,
                         "'{}' with a segment's flag takes {} bytes, and the limit is {}",
                         text_.type, code_.total.bytes, OA_MAX_USER_TOTAL_BYTES);
    }
  }

 private:
  [[nodiscard]] bool is_segmented() const { return !snippets_.segment_start.empty(); }
  [[nodiscard]] const Parameter& parameter(int number) const {
    return code_.signature->parameters[number];
  }

  /// Fills in a stage for what `body` uses. Returns the function's start: its parameters, and the
  /// declarations that give the user's names their meaning.
  std::string open_stage(Stage& stage, Tokens& body) {
    std::string values = stage.takes_total ? ", oa_pattern_total oa_running" : "";
    std::string pointers;
    std::string locals;
    for (int number = 0; number < std::ssize(code_.usages); ++number) {
      const std::string& name = parameter(number).name;
      const DataType& type = parameter(number).type;
      const Usage& usage = code_.usages[number];
      if (!mentions(body, name)) continue;
      const bool is_written = parameter(number).may_write && &stage == &code_.store;
      const char* qualifier = is_written || usage.reach == Reach::value ? "" : "const ";
      if (usage.reach == Reach::element) body = without_subscripts(body, name);
      if (usage.reach == Reach::element && is_written) stage.outputs.push_back(number);
      if (usage.reach > Reach::element) {
        stage.tables.push_back(number);
        pointers += format(", __global {}void* oa_table{}", qualifier, number);
        locals += format("__global {0}{1}* {2} = (__global {0}{1}*)oa_table{3};",
                         usage.is_const ? "const " : "", type.spelling, name, number);
      } else if (usage.is_overwritten && is_written) {
        locals += format("{} {};", type.spelling, name);
      } else if (type.is_number()) {
        stage.values.push_back(number);
        values += format(", {}{} {}", qualifier, type.spelling, name);
      } else {
        stage.values.push_back(number);
        locals += format("union {{ {} value; ulong words[{}]; }} oa_bits{};", type.spelling,
                         (type.bytes + 7) / 8, number);
        for (std::size_t word = 0; word * 8 < type.bytes; ++word) {
          values += format(", ulong oa_word{}_{}", number, word);
          locals += format("oa_bits{0}.words[{1}] = oa_word{0}_{1};", number, word);
        }
        locals += format("{} {} = oa_bits{}.value;", type.spelling, name, number);
      }
    }
    stage.takes_position = mentions(body, "i");
    stage.takes_count = mentions(body, "n") &&
                        std::ranges::count(code_.signature->parameters, "n", &Parameter::name) == 0;
    if (stage.takes_position) values += ", const long i";
    if (stage.takes_count) values += ", const long n";
    code_.entries.push_back(stage.function);
    const std::string list = values + pointers;
    return format("{}({}) {{ {}", stage.function, list.empty() ? "void" : list.substr(2), locals);
  }

  void write_map() {
    append(tokens_, spliced(value_text, {snippets_.neutral, snippets_.combine}));
    append(tokens_, generated(is_segmented() ? segmented_total_text : plain_total_text));
    code_.entries = {pattern_names::neutral, pattern_names::combine};
    Tokens body = spliced(is_segmented() ? "oa_pattern_value oa_result = HOLE;"
                                           "const bool oa_starts = HOLE;"
                                           "return oa_pattern_pair(oa_result, oa_starts); }"
                                         : "oa_pattern_value oa_result = HOLE; return oa_result; }",
                          {snippets_.map, snippets_.segment_start});
    code_.map.function = "oa_pattern_map";
    append(tokens_, generated("oa_pattern_total " + open_stage(code_.map, body)));
    append(tokens_, body);
  }

  void write_finish() {
    const bool is_number = code_.value.is_number();
    if (!is_number && (snippets_.finish.empty() || !text_.result_dtype)) {
      fail<ValueError>(text_.options.name,
                       "'{}' is not a number, so the reduction needs `finish` and `dtype`",
                       text_.type);
    }
    const DType dtype = text_.result_dtype.value_or(code_.value.dtype);
    check_real(text_.options.name, dtype);
    append(tokens_, spliced(format("{} {}(const oa_pattern_value a) {{ return HOLE; }}",
                                   c_name(dtype), pattern_names::finish),
                            {snippets_.finish.empty() ? generated("a") : snippets_.finish}));
    code_.entries.emplace_back(pattern_names::finish);
    Signature extended = *code_.signature;
    extended.parameters.push_back(
        {"result", Parameter::Passing::pointer, {DataType::Kind::number, dtype}, true});
    code_.with_result = std::make_shared<const Signature>(std::move(extended));
  }

  /// The declaration of `item`.
  [[nodiscard]] Tokens item() const {
    if (text_.kind != Kind::scan) return {};
    if (!is_segmented()) return generated("const oa_pattern_value item = oa_running;");
    if (!text_.is_exclusive) return generated("const oa_pattern_value item = oa_running.value;");
    return spliced(
        "const bool oa_starts = HOLE;"
        "if (oa_starts) oa_running = oa_pattern_neutral();"
        "const oa_pattern_value item = oa_running.value;",
        {snippets_.segment_start});
  }

  void write_store() {
    Stage& stage = code_.store;
    stage.function = "oa_pattern_store";
    stage.takes_total = text_.kind == Kind::scan;
    // In the loop, `continue` ends the element's work.
    Tokens body = spliced("HOLE do { HOLE; } while (0); return;", {item(), snippets_.store});
    const std::string start = open_stage(stage, body);

    std::string type =
        stage.outputs.empty() ? "int" : parameter(stage.outputs.front()).type.spelling;
    std::string result =
        format("return {};", stage.outputs.empty() ? "0" : parameter(stage.outputs.front()).name);
    if (stage.outputs.size() > 1) {
      type = pattern_names::outputs;
      result = write_outputs();
    }
    append(tokens_, generated(format("{} {}", type, start)));
    for (std::size_t n = 0; n < body.size(); ++n) {
      if (!body[n].is("return")) {
        tokens_.push_back(std::move(body[n]));
      } else if (body[++n].is(";")) {
        append(tokens_, generated(result));
      } else {
        fail_at(body[n].place, "a pattern returns nothing; assign to an element");
      }
    }
    append(tokens_, generated("}"));
  }

  /// Declares the struct of several outputs, and returns the statement that gives one.
  std::string write_outputs() {
    std::string members;
    std::string getters;
    std::string assignments;
    for (const int number : code_.store.outputs) {
      const std::string& type = parameter(number).type.spelling;
      code_.entries.push_back(format("{}{}", pattern_names::getter, number));
      members += format("{} member{};", type, number);
      getters += format("{} {}({} all) {{ return all.member{}; }}", type, code_.entries.back(),
                        pattern_names::outputs, number);
      assignments += format("oa_all.member{} = {};", number, parameter(number).name);
    }
    append(tokens_, generated(format("typedef struct {{ {} }} {}; {}", members,
                                     pattern_names::outputs, getters)));
    return format("{{ {} oa_all; {} return oa_all; }}", pattern_names::outputs, assignments);
  }

  PatternCode& code_;
  const PatternText& text_;
  const Snippets& snippets_;
  Tokens tokens_;
};

}  // namespace

PatternCode::PatternCode(const PatternText& text, const Snippets& snippets)
    : PatternInterface(text, snippets) {
  Generator(*this, text, snippets).run();
}

}  // namespace omniarray::detail
