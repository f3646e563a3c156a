#include "kernels/source/body.hpp"

#include <omniarray/errors.hpp>
#include <utility>

#include "kernels/source/declarations.hpp"
#include "kernels/source/expressions.hpp"

namespace omniarray::detail {
namespace {

class StatementReader {
 public:
  explicit StatementReader(const Module& module)
      : cursor_(module.tokens(), 0), outermost_(&module.file_scope()) {
    expressions_.scope = &outermost_;
  }

  Body read(const Function& function) {
    DeclarationReader reader(cursor_, outermost_);
    int number = 0;
    for (const DeclaredParameter& parameter : reader.parameters(function.parameters)) {
      declare(reader, {}, parameter, {number++});
    }
    cursor_.at = function.body.begin;
    statement();
    expressions_.finish();
    return std::move(body_);
  }

 private:
  void declare(DeclarationReader& reader, const Specifiers& specifiers,
               const Declarator& declarator, Origins origins) {
    reader.declare(specifiers, declarator);
    if (declarator.type.form == Type::Form::pointer) {
      expressions_.follow(declarator.position, std::move(origins));
    }
  }

  /// A declaration or an expression, with its semicolon.
  void simple_statement() {
    DeclarationReader reader(cursor_, *expressions_.scope);
    if (reader.starts_type(cursor_.peek())) {
      const Specifiers specifiers = reader.specifiers();
      do {
        const Declarator declarator = reader.declarator(specifiers);
        declare(reader, specifiers, declarator, {});
        if (cursor_.accept("=")) expressions_.initialize(declarator.position);
      } while (cursor_.accept(","));
    } else if (cursor_.sees_word() && cursor_.peek(1).kind == Token::Kind::word) {
      cursor_.fail(fmt::format("unknown type name '{}'", cursor_.peek().text));
    } else if (!cursor_.sees(";")) {
      expressions_.discard();
    }
    cursor_.expect(";");
  }

  TokenRange expression_before(std::string_view closer) {
    const std::size_t begin = cursor_.at;
    if (!cursor_.sees(closer)) expressions_.discard();
    cursor_.expect(closer);
    return {begin, cursor_.at - 1};
  }

  TokenRange condition() {
    cursor_.expect("(");
    return expression_before(")");
  }

  void skip_labels_and_hints() {
    while (true) {
      if (cursor_.peek().kind == Token::Kind::pragma) {
        ++cursor_.at;
      } else if (is_attribute(cursor_.peek())) {
        Attributes ignored;
        DeclarationReader(cursor_, *expressions_.scope).attributes(ignored);
      } else if (cursor_.accept("case")) {
        expression_before(":");
      } else if (cursor_.sees_word() && cursor_.peek(1).is(":")) {
        cursor_.at += 2;
      } else {
        return;
      }
    }
  }

  /// Returns the condition.
  TokenRange loop() {
    if (cursor_.accept("do")) {
      statement();
      cursor_.expect("while");
      const TokenRange range = condition();
      cursor_.expect(";");
      return range;
    }
    TokenRange range;
    if (cursor_.accept("while")) {
      range = condition();
    } else {
      cursor_.expect("for");
      cursor_.expect("(");
      simple_statement();
      range = expression_before(";");
      expression_before(")");
    }
    statement();
    return range;
  }

  /// Long chains of `else if` do not recurse.
  void branches() {
    do {
      condition();
      statement();
      if (!cursor_.accept("else")) return;
    } while (cursor_.accept("if"));
    statement();
  }

  void statement() {
    const Cursor::Level level(cursor_);
    skip_labels_and_hints();
    const std::size_t begin = cursor_.at;
    if (is_among(cursor_.peek().text, "{ for while do")) {
      Scope inner(expressions_.scope);
      Scope* const outer = std::exchange(expressions_.scope, &inner);
      if (cursor_.accept("{")) {
        while (!cursor_.accept("}")) statement();
      } else {
        const TokenRange range = loop();
        body_.loops.push_back({{begin, cursor_.at}, range});
      }
      expressions_.scope = outer;
    } else if (cursor_.accept("if")) {
      branches();
    } else if (cursor_.accept("switch")) {
      condition();
      statement();
    } else if (cursor_.accept("return")) {
      if (!cursor_.sees(";")) expressions_.lose();
      cursor_.expect(";");
    } else if (is_among(cursor_.peek().text, "goto break continue _Static_assert")) {
      cursor_.rest_of_item();
      cursor_.expect(";");
    } else if (!cursor_.sees("}")) {
      simple_statement();
    }
  }

  Cursor cursor_;
  Scope outermost_;
  Body body_;
  ExpressionReader expressions_{cursor_, body_};
};

}  // namespace

Body read_body(const Module& module, const Function& function) {
  return StatementReader(module).read(function);
}

std::optional<Body> try_read_body(const Module& module, const Function& function) {
  if (!function.is_defined()) return {};
  try {
    return read_body(module, function);
  } catch (const CompileError&) {
    return {};
  }
}

}  // namespace omniarray::detail
