#include "dynamic/table.hpp"

#include "fusion/evaluate.hpp"
#include "ops/view.hpp"

namespace omniarray::dynamic {

void Table::insert(Function::Definition definition) {
  functions.emplace_back(std::make_shared<const Function::Definition>(std::move(definition)));
}

Function::Unary Function::unary() const { return definition_->unary; }

Function::Binary Function::binary() const { return definition_->binary; }

std::string_view Function::name() const { return definition_->signature.name; }

std::string_view Function::signature() const { return definition_->signature.text; }

std::string_view Function::record() const { return definition_->record; }

std::string Function::typed_signature() const {
  const std::vector<std::string> types = definition_->annotations();
  return fmt::format("{} -> {}", definition_->signature.annotated(types),
                     record().empty() ? std::string_view(types.back()) : record());
}

Value Function::operator()(std::span<const Named> arguments) const {
  Signature::Bound bound;
  definition_->signature.bind(arguments, bound);
  return definition_->call(definition_->body, bound);
}

std::span<const Function> functions() {
  // Never destroyed, so that exit handlers may still call.
  static const Table& table = *[] {
    auto* made = new Table;
    add_elementwise(*made);
    add_construction(*made);
    add_analysis(*made);
    std::ranges::sort(made->functions, {}, &Function::name);
    return made;
  }();
  return table.functions;
}

const Function& function(std::string_view name) {
  const auto found = std::ranges::lower_bound(functions(), name, {}, &Function::name);
  if (found == functions().end() || found->name() != name)
    throw ValueError(fmt::format("there is no function named '{}'", name));
  return *found;
}

void set_evaluation_hook(void (*hook)()) { detail::evaluation_hook = hook; }

Array index(const Array& x, std::span<const Named> index) {
  std::vector<Index> entries;
  entries.reserve(index.size());
  for (const Named& entry : index) {
    const Value& value = entry.value;
    const auto* number = std::get_if<Scalar>(&value);
    if (const auto* array = std::get_if<Array>(&value)) {
      entries.emplace_back(*array);
    } else if (const auto* range = std::get_if<Slice>(&value)) {
      entries.emplace_back(*range);
    } else if (std::holds_alternative<Ellipsis>(value)) {
      entries.emplace_back(ellipsis);
    } else if (std::holds_alternative<std::monostate>(value)) {
      entries.emplace_back(newaxis);
    } else if (number != nullptr && detail::is_integer(detail::widest_type(*number))) {
      const auto* position = std::get_if<std::int64_t>(&number->value());
      entries.emplace_back(position != nullptr ? *position : INT64_MAX);
    } else {
      throw IndexError("index: an entry must be an integer, a slice, None, ... or an array");
    }
  }
  return x.at(entries);
}

}  // namespace omniarray::dynamic
