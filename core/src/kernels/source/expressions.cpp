#include "kernels/source/expressions.hpp"

#include "kernels/source/arithmetic.hpp"
#include "kernels/source/builtins.hpp"
#include "kernels/source/declarations.hpp"

namespace omniarray::detail {
namespace {

bool is_pointer(const Type& type) { return type.form == Type::Form::pointer; }

Object object_of(const Type& type) {
  return {space_of(type), cast_spelling(type), type.builtin, data_type(type).bytes};
}

void note_conversions(Call& call, const Type& wanted, const std::vector<Type>& types) {
  if (!is_scalar(wanted)) return;
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (types[i].data.dtype != wanted.data.dtype) call.arguments[i].conversion = wanted.builtin;
  }
}

}  // namespace

void ExpressionReader::initialize(std::optional<std::size_t> position) {
  const Cursor::Level level(cursor_);
  if (!cursor_.accept("{")) return store(position, use(assignment()));
  while (!cursor_.accept("}")) {
    if (cursor_.sees(".") || cursor_.sees("[")) {
      while (!cursor_.sees("}") && !cursor_.accept("=")) ++cursor_.at;
    }
    initialize(position);
    if (!cursor_.sees("}")) cursor_.expect(",");
  }
}

void ExpressionReader::finish() {
  const auto resolved = [&](const Origins& origins) {
    Origins result;
    for (const int origin : origins)
      add(result, origin < 0 ? Origins{origin} : followed_[origin].own);
    return result;
  };
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (auto& [position, variable] : followed_) {
      const std::size_t before = variable.own.size();
      add(variable.own, resolved(variable.assigned));
      has_grown |= variable.own.size() != before;
    }
  }
  for (Access& access : body_.accesses) access.origins = resolved(access.origins);
  for (Call& call : body_.calls) {
    for (CallArgument& argument : call.arguments) argument.origins = resolved(argument.origins);
  }
  body_.escaped = resolved(body_.escaped);
}

void ExpressionReader::escape(const Value& value) { add(body_.escaped, value.origins); }

void ExpressionReader::store(std::optional<std::size_t> position, const Value& value) {
  if (!position || !followed_.contains(*position)) return escape(value);
  add(followed_[*position].assigned, value.origins);
}

ExpressionReader::Value ExpressionReader::use(Value value, bool writes) {
  if (!value.is_object) return value;
  if (value.type.form == Type::Form::array) {
    return {pointer_to(*value.type.element), value.begin, std::move(value.origins)};
  }
  if (value.access) {
    value.access->writes = writes;
    body_.accesses.push_back(std::move(*value.access));
  }
  Value result{std::move(value.type), value.begin};
  if (is_pointer(result.type)) {
    result.origins = {value.variable ? static_cast<int>(*value.variable) : unknown_origin};
  }
  return result;
}

ExpressionReader::Value ExpressionReader::pointed_to(const Value& pointer, std::size_t begin) {
  if (!is_pointer(pointer.type)) return {.begin = begin};
  Value object{*pointer.type.element, begin, pointer.origins, true};
  object.access = {{begin, cursor_.at}, object_of(object.type), object.origins};
  return object;
}

ExpressionReader::Value ExpressionReader::address_of(const Value& object, std::size_t begin) {
  if (object.variable) {
    followed_[*object.variable].own.insert(unknown_origin);
    body_.escaped.insert(static_cast<int>(*object.variable));
  }
  return {pointer_to(object.type), begin, object.origins};
}

ExpressionReader::Value ExpressionReader::comma() {
  Value value = assignment();
  while (cursor_.accept(",")) {
    const std::size_t begin = use(std::move(value)).begin;
    value = use(assignment());
    value.begin = begin;
    value.operations.clear();
  }
  return value;
}

ExpressionReader::Value ExpressionReader::assignment() {
  const Cursor::Level level(cursor_);
  Value target = conditional();
  if (!is_among(cursor_.peek().text, "= += -= *= /= %= &= |= ^= <<= >>=")) return target;
  const Token& op = cursor_.tokens[cursor_.at++];
  Value source = use(assignment());
  store(target.variable, source);
  note_division(op, target, source);
  if (is_among(op.text, "+= -= *=")) {
    Value result{common_type(target.type, source.type), target.begin};
    note_operation(result, {&source});
    if (!result.operations.empty()) body_.signed_operations.back().is_passed_on = true;
  }
  return use(std::move(target), /*writes=*/true);
}

ExpressionReader::Value ExpressionReader::conditional() {
  Value condition = binary(0);
  if (!cursor_.accept("?")) return condition;
  condition = use(std::move(condition));
  Value yes = use(comma());
  cursor_.expect(":");
  const Cursor::Level level(cursor_);
  Value no = use(conditional());
  // A null pointer takes the type of the other side.
  if (is_pointer(no.type) && yes.origins.empty()) std::swap(yes, no);
  add(yes.origins, no.origins);
  if (yes.type.form == Type::Form::plain) {
    // A vector as the condition makes the result one.
    yes.type = is_scalar(condition.type) ? common_type(yes.type, no.type) : Type{};
  }
  return {yes.type, condition.begin, yes.origins};
}

/// The last of `operands` has just been read.
void ExpressionReader::note_operation(Value& result, const std::vector<Value*>& operands) {
  const std::string& type = result.type.builtin;
  if (!is_among(type, "int long")) return;
  for (Value* operand : operands) {
    if (operand->operations.empty() || operand->type.builtin != type) continue;
    body_.signed_operations[operand->operations.back()].is_passed_on = true;
    if (result.operations.empty()) std::swap(result.operations, operand->operations);
    result.operations.insert(result.operations.end(), operand->operations.begin(),
                             operand->operations.end());
  }
  result.operations.push_back(body_.signed_operations.size());
  body_.signed_operations.push_back(
      {type, {result.begin, cursor_.at}, {operands.back()->begin, cursor_.at}});
}

/// `right` has just been read.
void ExpressionReader::note_division(const Token& op, const Value& left, const Value& right) {
  if (!is_among(op.text, "/ % /= %=")) return;
  const Type type = common_type(left.type, right.type);
  if (type.form != Type::Form::plain || type.data.dtype > uint64) return;
  for (std::size_t at = right.begin; at < cursor_.at; ++at) {
    const Symbol* symbol = scope->find(cursor_.tokens[at].text);
    const bool varies =
        symbol != nullptr && symbol->kind == Symbol::Kind::variable && !symbol->value;
    if (varies || (is_called(cursor_.tokens, at) && !cursor_.tokens[at].is("sizeof"))) {
      const std::size_t position = &op - cursor_.tokens.data();
      return body_.divisions.push_back({type.builtin, {left.begin, cursor_.at}, position});
    }
  }
}

void ExpressionReader::note_index(const Value& index) {
  for (const std::size_t number : index.operations) body_.signed_operations[number].is_index = true;
}

ExpressionReader::Value ExpressionReader::binary(int loosest) {
  const Cursor::Level level(cursor_);
  Value left = unary();
  while (precedence(cursor_.peek()) >= loosest) {
    const Token& op = cursor_.tokens[cursor_.at++];
    left = use(std::move(left));
    left = apply(op, std::move(left), use(binary(precedence(op) + 1)));
  }
  return left;
}

ExpressionReader::Value ExpressionReader::apply(const Token& op, Value left, Value right) {
  const std::size_t begin = left.begin;
  if (is_among(op.text, "< > <= >= == != && ||")) {
    return {truth_type(left.type, right.type), begin};
  }
  if (is_pointer(left.type) != is_pointer(right.type)) {
    if (is_pointer(right.type)) std::swap(left, right);
    note_index(right);
    return {left.type, begin, left.origins};
  }
  note_division(op, left, right);
  Value result{common_type(left.type, is_among(op.text, "<< >>") ? left.type : right.type), begin};
  if (is_among(op.text, "+ - *")) note_operation(result, {&left, &right});
  return result;
}

ExpressionReader::Value ExpressionReader::unary() {
  const Cursor::Level level(cursor_);
  const std::size_t begin = cursor_.at;
  const Token& token = cursor_.peek();
  const auto sees_type = [&] {
    return cursor_.sees("(") && DeclarationReader(cursor_, *scope).starts_type(cursor_.peek(1));
  };
  if (sees_type()) return cast();
  if (is_among(token.text, "sizeof vec_step __alignof__ _Alignof")) {
    ++cursor_.at;
    const std::size_t count = body_.accesses.size();
    if (sees_type()) {
      cursor_.bracketed();
    } else {
      unary();
    }
    // The operand is not evaluated, though its calls must still be well formed.
    body_.accesses.resize(count);
    return {.begin = begin};
  }
  if (!is_among(token.text, "* & ++ -- + - ! ~")) return postfix(primary());

  ++cursor_.at;
  Value operand = unary();
  if (token.is("&")) return address_of(operand, begin);
  const bool steps = token.is("++") || token.is("--");
  operand = use(std::move(operand), steps);
  if (token.is("*")) return pointed_to(operand, begin);
  if (steps) return {operand.type, begin, operand.origins};
  Value result{token.is("!") ? truth_type(operand.type, operand.type)
                             : common_type(operand.type, operand.type),
               begin};
  if (token.is("-")) note_operation(result, {&operand});
  return result;
}

ExpressionReader::Value ExpressionReader::cast() {
  Value result{.begin = cursor_.at++};
  result.type = DeclarationReader(cursor_, *scope).type_name();
  cursor_.expect(")");
  if (cursor_.sees("{")) {
    initialize({});
    result.origins = {variable_origin};
    result.is_object = true;
    return postfix(std::move(result));
  }
  const bool is_null = cursor_.sees("0");
  const Value operand = use(unary());
  if (!is_pointer(result.type)) {
    if (result.type.builtin != "void") escape(operand);
  } else if (!is_null) {
    result.origins = is_pointer(operand.type) ? operand.origins : Origins{unknown_origin};
  }
  return result;
}

ExpressionReader::Value ExpressionReader::primary() {
  const std::size_t begin = cursor_.at;
  const Token& token = cursor_.peek();
  if (cursor_.accept("(")) {
    Value inner = comma();
    cursor_.expect(")");
    inner.begin = begin;
    return inner;
  }
  if (token.kind == Token::Kind::punctuator || token.kind == Token::Kind::pragma) {
    cursor_.fail_expecting("an expression");
  }
  ++cursor_.at;
  if (token.kind == Token::Kind::string) {
    while (cursor_.peek().kind == Token::Kind::string) ++cursor_.at;
    return {pointer_to(*builtin_type("char")), begin, {variable_origin}};
  }
  if (token.kind != Token::Kind::word) return {literal_type(token), begin};
  if (cursor_.sees("(")) return call(begin);
  const Symbol* symbol = scope->find(token.text);
  if (symbol == nullptr) return {constant_type(token.text), begin};
  Value variable{symbol->type, begin, {variable_origin}, true};
  if (followed_.contains(symbol->position)) variable.variable = symbol->position;
  if (symbol->type.form == Type::Form::array) {
    variable.access = Access{.origins = variable.origins, .array = {{begin, symbol->type}}};
  }
  return variable;
}

ExpressionReader::Value ExpressionReader::call(std::size_t name) {
  Call call{name};
  // A pointer that is returned comes from the arguments, where all of those can be seen.
  Origins passed;
  std::vector<Type> types;
  for (cursor_.expect("("); !cursor_.sees(")");) {
    if (!call.arguments.empty()) cursor_.expect(",");
    const Value value = use(assignment());
    types.push_back(value.type);
    CallArgument& argument = call.arguments.emplace_back();
    argument = {{value.begin, cursor_.at}, {}, value.origins};
    if (is_pointer(value.type)) argument.pointee = object_of(*value.type.element);
    const bool hides = argument.pointee ? argument.pointee->space == Space::none
                                        : value.type.form == Type::Form::record;
    add(passed, hides ? Origins{unknown_origin} : value.origins);
  }
  call.close = cursor_.at++;
  const std::string& word = cursor_.tokens[name].text;
  const Symbol* callee = scope->find(word);
  if (callee == nullptr) note_conversions(call, overload_type(word, types), types);
  body_.calls.push_back(std::move(call));
  if (callee == nullptr) return {builtin_result(word, types), name};
  if (callee->type.form != Type::Form::function) return {.begin = name};

  Value result{*callee->type.element, name};
  if (is_pointer(result.type)) {
    const bool may_be_its_own = space_of(*result.type.element) == Space::constant || passed.empty();
    result.origins = may_be_its_own ? Origins{unknown_origin} : passed;
  }
  return result;
}

ExpressionReader::Value ExpressionReader::member(Value whole) {
  if (!cursor_.sees_word()) cursor_.fail_expecting("the name of a member");
  const std::string& name = cursor_.tokens[cursor_.at++].text;
  const Record* record = whole.type.record;
  if (record == nullptr || !record->members.contains(name)) {
    whole.type = component_type(whole.type, name);
    whole.has_address = false;
    return whole;
  }
  whole.type = qualified(record->members.at(name), whole.type);
  whole.has_address &= !record->is_packed;
  if (!whole.is_object) whole.origins = {variable_origin};
  whole.is_object = true;
  return whole;
}

ExpressionReader::Value ExpressionReader::postfix(Value value) {
  const std::size_t begin = value.begin;
  while (true) {
    if (cursor_.accept("++") || cursor_.accept("--")) {
      value = use(std::move(value), /*writes=*/true);
      continue;
    }
    if (cursor_.accept(".")) {
      value = member(std::move(value));
    } else if (cursor_.accept("->")) {
      value = pointed_to(use(std::move(value)), begin);
      if (value.access) {
        --value.access->range.end;
        value.access->is_pointer = true;
      }
      value = member(std::move(value));
    } else if (cursor_.accept("[")) {
      const Value index = use(comma());
      cursor_.expect("]");
      note_index(index);
      if (value.type.form == Type::Form::array) {
        value.type = Type(*value.type.element);
      } else if (is_pointer(value.type) || is_pointer(index.type)) {
        const Value base = use(std::move(value));
        value = pointed_to(is_pointer(base.type) ? base : index, begin);
      } else {
        value.type = component_type(value.type, "");
        value.has_address = false;
      }
    } else {
      return value;
    }
    value.operations.clear();
    if (value.access && value.type.form != Type::Form::opaque && value.has_address) {
      const Object part = object_of(value.type);
      if (part.spelling.empty()) continue;
      value.access = {{begin, cursor_.at}, part, value.origins, false, false, value.access->array};
    }
  }
}

}  // namespace omniarray::detail
