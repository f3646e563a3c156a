#include "kernels/source/preprocessor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <embedded/constants.cl.hpp>
#include <embedded/predefined.cl.hpp>
#include <filesystem>
#include <set>

#include "kernels/source/constant.hpp"
#include "kernels/source/lexer.hpp"
#include "kernels/source/limits.hpp"
#include "kernels/source/macros.hpp"
#include "runtime/files.hpp"

namespace omniarray::detail {
namespace {

namespace fs = std::filesystem;

/// An #if with its #elif and #else groups.
struct Conditional {
  Place place;
  bool is_active = false;
  bool is_decided = false;  ///< no later group can be taken
  bool has_else = false;
};

struct OpenFile {
  Lexer lexer;
  fs::path path;
  std::vector<Conditional> conditionals;
};

fs::path identity(const fs::path& path) {
  std::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  return error ? path : canonical;
}

/// The text in the string of a _Pragma.
std::string unquoted(std::string_view literal) {
  std::string text;
  for (std::size_t i = literal.find('"') + 1; i + 1 < literal.size(); ++i) {
    if (literal[i] == '\\' && (literal[i + 1] == '"' || literal[i + 1] == '\\')) ++i;
    text += literal[i];
  }
  return text;
}

void refuse_if_stray(const Token& token) {
  if (token.kind != Token::Kind::punctuator) return;
  const char c = token.text[0];
  if (c == '"' || c == '\'') fail_at(token.place, fmt::format("this {} is not closed", c));
  if (c < ' ' || c > '~') fail_at(token.place, fmt::format("stray byte {:#04x}", int{c}));
  if (is_among(token.text, "# ## @ ` \\")) fail_at(token.place, fmt::format("stray '{}'", c));
}

}  // namespace

struct Preprocessor::State {
  Tokens run(std::string_view text, const std::string& file_name) {
    files.clear();
    count_bytes(text.size(), {std::make_shared<const std::string>(file_name), 1, 1});
    open(text, file_name);
    Tokens tokens = macros.expand([&] { return next_text_line(); });

    std::size_t kept = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      Token token = std::move(tokens[i]);
      refuse_if_stray(token);
      if (token.is("_Pragma")) {
        token = pragma_operator(token.place, TokenSpan(tokens).subspan(i + 1));
        i += 3;
      }
      tokens[kept++] = std::move(token);
    }
    tokens.resize(kept);
    return tokens;
  }

  void count_bytes(std::size_t more, const Place& place) {
    bytes += more;
    if (bytes <= source_limits::bytes) return;
    fail_at(place, fmt::format("the source and its #include files are over {} MiB; pass large "
                               "tables as arrays",
                               source_limits::bytes >> 20));
  }

  void open(std::string_view text, const fs::path& path) {
    files.push_back({{text, std::make_shared<const std::string>(path), Lexer::Syntax::c}, path});
  }

  /// Obeys the directives before it.
  Tokens next_text_line() {
    while (!files.empty()) {
      Tokens line = files.back().lexer.next_line();
      std::vector<Conditional>& conditionals = files.back().conditionals;
      const bool is_active = conditionals.empty() || conditionals.back().is_active;
      if (line.empty()) {
        if (!conditionals.empty()) fail_at(conditionals.back().place, "this #if lacks its #endif");
        files.pop_back();
      } else if (!line[0].is("#")) {
        if (is_active) return line;
      } else if (line.size() > 1) {
        const TokenSpan operands = TokenSpan(line).subspan(2);
        if (is_among(line[1].text, "if ifdef ifndef elif else endif")) {
          branch(line[1], operands, is_active);
        } else if (is_active && line[1].is("pragma") && spelled(operands) != "once") {
          return {pragma(line[0].place, operands)};
        } else if (is_active) {
          obey(TokenSpan(line).subspan(1));
        }
      }
    }
    return {};
  }

  static const std::string& macro_name(const Token& directive, TokenSpan operands) {
    if (operands.empty() || operands[0].kind != Token::Kind::word || operands[0].is("defined")) {
      fail_at(operands.empty() ? directive.place : operands[0].place,
              fmt::format("#{} needs the name of a macro", directive.text));
    }
    return operands[0].text;
  }

  bool holds(const Token& directive, TokenSpan operands) {
    if (directive.is("else")) return true;
    if (directive.is("ifdef") || directive.is("ifndef")) {
      return macros.is_defined(macro_name(directive, operands)) == directive.is("ifdef");
    }
    const auto value = evaluate_constant(macros.expand_condition(operands), {.is_directive = true});
    if (!value) fail_at(directive.place, fmt::format("#{} needs a condition", directive.text));
    return value->value != 0;
  }

  void branch(const Token& directive, TokenSpan operands, bool is_active) {
    std::vector<Conditional>& conditionals = files.back().conditionals;
    if (directive.text.starts_with("if")) {
      conditionals.push_back({.place = directive.place, .is_decided = !is_active});
    }
    if (conditionals.empty()) fail_at(directive.place, "#" + directive.text + " has no #if");
    if (directive.is("endif")) {
      conditionals.pop_back();
      return;
    }
    Conditional& current = conditionals.back();
    if (current.has_else) fail_at(directive.place, "#" + directive.text + " follows an #else");
    current.has_else = directive.is("else");
    current.is_active = !current.is_decided && holds(directive, operands);
    current.is_decided |= current.is_active;
  }

  /// `line` follows the #.
  void obey(TokenSpan line) {
    const Token& directive = line[0];
    const TokenSpan operands = line.subspan(1);
    if (directive.is("define")) {
      macro_name(directive, operands);
      macros.define(operands, defines_constants);
    } else if (directive.is("undef")) {
      macros.undefine(macro_name(directive, operands));
    } else if (directive.is("include")) {
      include(directive.place, operands);
    } else if (directive.is("pragma")) {
      read_once.insert(identity(files.back().path));
    } else if (directive.is("line")) {
      files.back().lexer.renumber(macros.expand(operands), directive.place);
    } else if (directive.kind == Token::Kind::number) {
      files.back().lexer.renumber(line, directive.place);
    } else if (directive.is("error")) {
      fail_at(directive.place, "#" + spelled(line));
    } else if (!is_among(directive.text, "warning ident")) {
      fail_at(directive.place, fmt::format("#{} is not a directive", directive.text));
    }
  }

  void include(const Place& place, TokenSpan operands) {
    const auto is_name = [](TokenSpan name) {
      return !name.empty() && ((name[0].kind == Token::Kind::string && name[0].text[0] == '"') ||
                               (name[0].is("<") && name.back().is(">")));
    };
    Tokens expanded;
    if (!is_name(operands)) operands = expanded = macros.expand(operands);
    if (!is_name(operands)) fail_at(place, "#include takes \"file\" or <file>");
    const bool is_quoted = !operands[0].is("<");
    const std::string spelling = is_quoted ? operands[0].text : spelled(operands);
    const fs::path path = find(spelling.substr(1, spelling.size() - 2), is_quoted, place);
    if (read_once.contains(identity(path))) return;

    if (files.size() > source_limits::include_depth) {
      fail_at(place, fmt::format("#include nests over {} deep; does {} include itself?",
                                 source_limits::include_depth, spelling));
    }
    if (++includes > source_limits::includes) {
      fail_at(place, fmt::format("the source includes over {} files", source_limits::includes));
    }
    std::error_code error;
    const std::size_t size = fs::file_size(path, error);
    count_bytes(error ? 0 : size, place);
    const std::optional<std::string> text = read_file(path);
    if (!text)
      fail_at(place, fmt::format("cannot read '{}'; check its permissions", path.string()));
    open(*text, path);
  }

  [[nodiscard]] fs::path find(const std::string& name, bool is_quoted, const Place& place) const {
    std::vector<fs::path> folders(include_folders.begin(), include_folders.end());
    if (is_quoted) folders.insert(folders.begin(), files.back().path.parent_path());
    folders.emplace_back();
    std::string searched;
    for (const fs::path& folder : folders) {
      std::error_code error;
      if (fs::is_regular_file(folder / name, error)) return folder / name;
      if (!folder.empty()) searched += fmt::format("'{}' or ", folder.string());
    }
    fail_at(place, fmt::format("no file '{}' is in {}the working folder; add its folder with -I",
                               name, searched));
  }

  Token pragma(const Place& place, TokenSpan operands) {
    Tokens tokens(operands.begin(), operands.end());
    // The name of an extension is a macro too.
    if (!tokens.empty() && !is_among(tokens[0].text, "OPENCL STDC")) {
      if (is_among(tokens[0].text, "push_macro pop_macro")) {
        fail_at(place, fmt::format("#pragma {} is not supported; use #undef", tokens[0].text));
      }
      tokens.resize(1);
      append(tokens, macros.expand(operands.subspan(1)));
    }
    return {Token::Kind::pragma, "#pragma " + spelled(tokens), place};
  }

  Token pragma_operator(const Place& place, TokenSpan rest) {
    if (rest.size() < 3 || !rest[0].is("(") || rest[1].kind != Token::Kind::string ||
        !rest[2].is(")")) {
      fail_at(place, "_Pragma takes one string in parentheses");
    }
    return pragma(place, Lexer(unquoted(rest[1].text), place.file, Lexer::Syntax::c).next_line());
  }

  Macros macros;
  std::vector<std::string> include_folders;
  std::vector<OpenFile> files;  ///< the innermost is last
  std::set<fs::path> read_once;
  std::size_t bytes = 0;
  std::size_t includes = 0;
  bool defines_constants = false;
};

Preprocessor::Preprocessor(const BuildOptions& options, bool has_float64)
    : state_(std::make_unique<State>()) {
  state_->include_folders = options.include_folders;
  run(embedded::predefined_cl, "predefined");
  if (has_float64) run("#define cl_khr_fp64 1", "predefined");
  if (options.relaxed_math) run("#define __FAST_RELAXED_MATH__ 1", "predefined");
  state_->defines_constants = true;
  run(embedded::constants_cl, "predefined");
  state_->defines_constants = false;
  state_->bytes = 0;

  for (std::string definition : options.definitions) {
    const std::string name = "option -D " + definition;
    std::ranges::replace_if(
        definition, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    if (definition.find('=') == std::string::npos) definition += "=1";
    definition[definition.find('=')] = ' ';
    run("#define " + definition, name);
  }
}

Preprocessor::~Preprocessor() = default;

Tokens Preprocessor::run(std::string_view text, const std::string& file_name) {
  return state_->run(text, file_name);
}

}  // namespace omniarray::detail
