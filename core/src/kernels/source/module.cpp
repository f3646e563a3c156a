#include "kernels/source/module.hpp"

#include "kernels/source/declarations.hpp"
#include "kernels/source/limits.hpp"

namespace omniarray::detail {
namespace {

/// After this, every bracket has its match.
void check_brackets(TokenSpan tokens) {
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (opens(token) && depth == 0) matching(tokens, i);
    depth += int{opens(token)} - int{closes(token)};
    if (depth < 0) fail_at(token.place, fmt::format("this '{}' closes nothing", token.text));
    if (depth > source_limits::nesting) {
      fail_at(token.place, fmt::format("brackets nest over {} deep", source_limits::nesting));
    }
  }
}

/// Returns the functions that it declares.
std::vector<Function> read_declaration(Cursor& cursor, DeclarationReader& reader) {
  if (cursor.sees("_Static_assert")) {
    cursor.rest_of_item();
    cursor.expect(";");
    return {};
  }
  if (is_among(cursor.peek().text, "template namespace using class __global__ __device__") &&
      !reader.starts_type(cursor.peek())) {
    cursor.fail(fmt::format("'{}' is C++ or CUDA, not OpenCL C", cursor.peek().text));
  }
  std::vector<Function> functions;
  const Specifiers specifiers = reader.specifiers();
  do {
    const Declarator declarator = reader.declarator(specifiers);
    if (declarator.name.empty() && !cursor.sees(";")) cursor.fail_expecting("a name");
    reader.declare(specifiers, declarator);
    if (cursor.accept("=")) cursor.rest_of_item();
    if (declarator.type.form != Type::Form::function || specifiers.is_typedef) continue;

    if (declarator.parameters.begin != declarator.position + 2) {
      cursor.fail("a function's name in parentheses is not supported; remove them");
    }
    functions.push_back({.name = declarator.name,
                         .is_kernel = specifiers.is_kernel,
                         .parameters = declarator.parameters,
                         .required_group = declarator.attributes.required_group,
                         .is_overloadable = declarator.attributes.is_overloadable,
                         .result = data_type(*declarator.type.element)});
    if (cursor.sees("{")) {
      functions.back().body.begin = cursor.at;
      cursor.bracketed();
      functions.back().body.end = cursor.at;
      return functions;
    }
  } while (cursor.accept(","));
  cursor.expect(";");
  return functions;
}

}  // namespace

Module::Module(Tokens tokens) : tokens_(std::move(tokens)) {
  check_brackets(tokens_);
  const auto scope = std::make_shared<Scope>();
  scope_ = scope;
  for (Cursor cursor(tokens_, 0); cursor.at < tokens_.size();) {
    if (cursor.sees(";") || cursor.peek().kind == Token::Kind::pragma) {
      ++cursor.at;
      continue;
    }
    const std::size_t begin = cursor.at;
    DeclarationReader reader(cursor, *scope);
    for (Function& function : read_declaration(cursor, reader)) {
      function.whole = {begin, cursor.at};
      if (function.is_defined() && !definitions_.emplace(function.name, functions_.size()).second &&
          !function.is_overloadable) {
        fail_at(tokens_[function.name_position()].place,
                fmt::format("'{}' is defined twice", function.name));
      }
      functions_.push_back(std::move(function));
    }
    declarations_.push_back({{begin, cursor.at}, std::move(reader.names)});
  }

  for (const Function& prototype : functions_) {
    const auto found = definitions_.find(prototype.name);
    if (prototype.required_group && found != definitions_.end()) {
      functions_[found->second].required_group = prototype.required_group;
    }
  }
}

const Function* Module::find(std::string_view name) const {
  const auto found = definitions_.find(name);
  return found == definitions_.end() ? nullptr : &functions_[found->second];
}

std::optional<DataType> Module::type_named(std::string_view word) const {
  const std::optional<Type> type = scope_->type_named(std::string(word));
  if (!type || type->form == Type::Form::opaque) return {};
  return data_type(*type);
}

}  // namespace omniarray::detail
