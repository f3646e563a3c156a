#include "conformance/programs/program.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "conformance/programs/writes.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

/// Few variables make it likely that statements meet in one storage.
constexpr std::size_t most_variables = 6;

/// In the order in which shrinking prefers them.
enum Step : std::uint8_t {
  nothing,
  create,
  read,
  last_read,
  drop,
  define,
  alias,
  rebind,
  change,
  evaluate,
  keyed_sums,
  blank,
  wrap_vector,
  change_vector
};

struct HostVector {
  std::string name;
  Model model;
  std::shared_ptr<std::vector<int>> elements = std::make_shared<std::vector<int>>();
};

class Writer {
 public:
  Writer(const Recipe& recipe, TermSource& draw) : recipe_(recipe), draw_(draw) {}

  std::vector<Code> write() {
    std::vector<Step> steps = {create, create, alias, alias, drop};
    steps.insert(steps.end(), 5, define);
    steps.insert(steps.end(), 2, rebind);
    steps.insert(steps.end(), 8, recipe_.writes ? change : rebind);
    if (recipe_.has(common_folds)) steps.push_back(keyed_sums);
    if (recipe_.has(creations)) steps.push_back(blank);
    if (recipe_.wraps)
      steps.insert(steps.end(),
                   {wrap_vector, wrap_vector, change_vector, change_vector, change_vector});
    if (recipe_.reads) steps.insert(steps.end(), {evaluate, evaluate, read, read});

    // Each place has one part, used or not, so that shrinking one statement moves no other.
    for (int i = 0; i < recipe_.statements + 2; ++i) {
      statement(draw_.variables.size() > most_variables ? drop : nothing);
      statement(draw_.variables.size() < 2 ? create : draw_.peek(steps));
    }
    // Each drop changes what is live for the reads that follow.
    for (std::size_t i = 0; i < 2 * most_variables; ++i) statement(last_read);
    return std::move(statements_);
  }

 private:
  void statement(Step usual) {
    const Chooser::Part part(draw_);
    ++place_;
    added_ = 0;
    try {
      add(static_cast<Step>(std::min<int>(draw_.fixed(usual), change_vector)));
    } catch (const Unfit&) {
    }
  }

  void add(Step step) {
    require(step != nothing);
    if (step == create) return add_variable(draw_.fresh(draw_.shape()));
    if (step == define) return add_variable(draw_.any_expression());
    if (step == read) return add_read(draw_.viewed(draw_.any_variable()));
    if (step == alias) return add_variable(draw_.viewed(draw_.any_variable()));
    if (step == wrap_vector) return add_vector();
    if (step == change_vector) return add_reversal();
    require(!draw_.variables.empty());
    if (step == change) return statements_.push_back(some_write(draw_, recipe_));
    if (step == evaluate) return add_eval();
    if (step == keyed_sums) return add_keyed_sums();
    if (step == blank) return add_blank();
    const int which = draw_.among(draw_.labels);
    if (step == rebind) return bind(which, draw_.built_on(draw_.variables[which]), "");
    if (step == last_read) add_read(draw_.variables[which]);
    statements_.push_back({spelled(draw_.variables[which]) + " = {};",
                           [slot = slots_[which]] { return *slot = {}; }});
    draw_.variables.erase(draw_.variables.begin() + which);
    draw_.labels.erase(draw_.labels.begin() + which);
    slots_.erase(slots_.begin() + which);
  }

  void bind(int which, const Term& term, std::string_view type) {
    Term& variable = draw_.variables[which];
    const DType dtype = term.imaginary ? complex_of(term.dtype()) : term.dtype();
    statements_.push_back({fmt::format("{}{} = {};  // {}", type, spelled(variable), spelled(term),
                                       describe(dtype, term.shape())),
                           [slot = slots_[which], term] { return *slot = term(); }});
    const Code name = variable.code;
    variable = term;
    variable.code = name;
    if (!recipe_.fuses) statements_.push_back(statement_of(OA_CODE(eval(variable()), variable)));
  }

  void add_variable(const Term& term) {
    constexpr int most_added = 3;
    const auto slot = slots_.emplace_back(std::make_shared<Array>());
    draw_.labels.push_back(place_ * most_added + added_++);
    draw_.variables.push_back(term);
    draw_.variables.back().code = {fmt::format("v{}", ++defined_), [slot] { return *slot; }};
    bind(static_cast<int>(slots_.size()) - 1, term, "Array ");
  }

  /// Two sums by one key, which may share a kernel.
  void add_keyed_sums() {
    const Term x = draw_.variable();
    require(x.ndim() > 0);
    add_variable(indices(draw_, x.shape()[0]));
    const Term keys = draw_.variables.back();
    for (int i = 0; i < 2; ++i) add_variable(scattered(draw_, x, keys));
  }

  /// An array without values, which gets them in two parts.
  void add_blank() {
    const Term x = draw_.variable();
    require(x.ndim() > 0);
    const Shape shape = x.shape();
    const DType dtype = x.dtype();
    add_variable({x.model.copy(), draw_.one_in(2) ? OA_CODE(empty_like(x()), x)
                                                  : OA_CODE(empty(shape, dtype), shape, dtype)});
    for (const Slice& half : {slice(0, none, 2), slice(1, none, 2)}) {
      statements_.push_back(assigned(at(draw_.variables.back(), {half}), at(x, {half})));
    }
  }

  void add_vector() {
    require(recipe_.wraps);
    const Shape shape = draw_.shape();
    const Term source = draw_.operand(shape);
    const HostVector& host = vectors_.emplace_back(HostVector{
        fmt::format("h{}", vectors_.size() + 1), Model::filled(int32, {element_count(shape)}, 0)});
    statements_.push_back(
        {fmt::format("std::vector<int> {}({});", host.name, host.model.size()), [host] {
           host.elements->assign(host.model.size(), 0);
           return Array();
         }});
    add_variable({host.model.reshape(shape),
                  {fmt::format("wrap({}, {})", host.name, spelled(shape)),
                   [=] { return wrap(*host.elements, shape); }}});
    statements_.push_back(assigned(draw_.variables.back(), source));
  }

  /// The host both reads what the library wrote, and changes what it has read.
  void add_reversal() {
    require(!vectors_.empty());
    const HostVector host = draw_.pick(vectors_);
    host.model.assign(host.model.at({slice(none, none, -1)}));
    statements_.push_back({fmt::format("std::ranges::reverse({});", host.name), [host] {
                             std::ranges::reverse(*host.elements);
                             return Array();
                           }});
  }

  void add_eval() {
    std::vector<Term> chosen;
    for (const Term& variable : draw_.variables) {
      if (draw_.below(3) != 0) chosen.push_back(variable);
    }
    require(!chosen.empty());
    const std::string list = spelled(chosen);
    statements_.push_back({"eval(" + list.substr(1, list.size() - 2) + ");", [chosen] {
                             std::vector<Array> arrays;
                             arrays.reserve(chosen.size());
                             for (const Term& term : chosen) arrays.push_back(term());
                             eval(arrays);
                             return Array();
                           }});
  }

  void add_read(const Term& term) {
    if (term.imaginary) {
      for (const bool is_imaginary : {false, true}) add_read(part_of(term, is_imaginary));
      return;
    }
    constexpr int most_printed = 1000;  // of more, printing reads only a part
    const std::string text =
        term.size() <= most_printed
            ? fmt::format("std::cout << {} << '\\n';", spelled(term))
            : fmt::format("(void){}.to_vector<{}>();", spelled(term), element_type(term.dtype()));
    statements_.push_back({text, [term, expected = term.model.copy()] {
                             const testing::AssertionResult result = matches(term(), expected);
                             if (!result) throw std::runtime_error(result.message());
                             return Array();
                           }});
  }

  const Recipe& recipe_;
  TermSource& draw_;
  std::vector<std::shared_ptr<Array>> slots_;  // of the live variables
  std::vector<HostVector> vectors_;
  std::vector<Code> statements_;
  int place_ = 0;
  int added_ = 0;  // at this place
  int defined_ = 0;
};

}  // namespace

Program::Program(const Recipe& recipe, std::uint64_t seed) {
  TermSource draw(recipe, seed);
  write(recipe, draw);
}

Program::Program(const Recipe& recipe, const Choices& choices) {
  TermSource draw(recipe, choices);
  write(recipe, draw);
}

void Program::write(const Recipe& recipe, TermSource& draw) {
  statements_ = Writer(recipe, draw).write();
  for (const Code& statement : statements_) text_ += "  " + statement.text + '\n';
  choices_ = draw.choices();
}

std::optional<std::string> Program::failure() const {
  for (const Code& statement : statements_) {
    try {
      statement.run();
      end_statement();
    } catch (const std::exception& error) {
      end_statement();
      return fmt::format("At {}\n{}", statement.text, error.what());
    }
  }
  return {};
}

Program shrunk(const Recipe& recipe, const Program& failing,
               const std::function<bool(const Program&)>& fails, std::chrono::seconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  std::unordered_map<std::string, bool> known = {{failing.text(), true}};
  return {recipe, shrink(failing.choices(), [&](const Choices& choices) {
            if (std::chrono::steady_clock::now() > deadline) return false;
            const Program candidate(recipe, choices);
            const auto [entry, is_new] = known.try_emplace(candidate.text());
            if (is_new) entry->second = fails(candidate);
            return entry->second;
          })};
}

}  // namespace omniarray::test
