#include "kernels/native/fortran_dump.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

#include "kernels/source/tokens.hpp"
#include "runtime/text.hpp"

namespace omniarray::detail {
namespace {

using Words = std::vector<std::string>;

/// "DUMMY(IN)" gives DUMMY and IN.
Words words_of(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c == '(' || c == ')'; }, ' ');
  return split(text, ' ');
}

std::string quoted_after(std::string_view line, std::string_view label) {
  const std::size_t at = line.find(label);
  if (at == std::string_view::npos) return {};
  line.remove_prefix(at + label.size());
  return std::string(line.substr(0, line.find('\'')));
}

void read_type(std::span<const std::string> words, FortranSymbol& symbol) {
  if (words.size() < 2) return;
  symbol.type = words[0];
  symbol.kind = words[1];
}

/// Finds the likes of "2 [0] AS_EXPLICIT 1 4 1 3".
void read_shape(const Words& words, FortranSymbol& symbol) {
  const auto shape =
      std::ranges::find_if(words, [](auto& word) { return word.starts_with("AS_"); });
  if (shape == words.end() || shape - words.begin() < 2) return;
  symbol.rank = std::atoi(shape[-2].c_str());
  symbol.shape = *shape;
  symbol.bounds.assign(shape + 1, words.end());
}

/// Reads one of the lines under a symbol's name.
void read_property(const std::string& line, FortranSymbol& symbol) {
  const Words words = words_of(line.substr(line.find(':') + 1));
  if (line.starts_with("type spec")) read_type(words, symbol);
  if (line.starts_with("attributes:")) symbol.attributes = words;
  if (line.starts_with("Array spec:")) read_shape(words, symbol);
  if (line.starts_with("Formal arglist:")) symbol.dummies = words;
  if (line.starts_with("result:") && !words.empty()) symbol.result = words[0];
  if (line.starts_with('(') && words.size() > 1) {
    FortranSymbol component{.attributes = words};
    read_type(std::span(words).subspan(1), component);
    read_shape(words, component);
    symbol.components.push_back(std::move(component));
  }
}

}  // namespace

bool FortranSymbol::has(std::string_view list) const {
  return std::ranges::any_of(attributes, [&](auto& word) { return is_among(word, list); });
}

std::vector<FortranScope> read_fortran_dump(std::string_view dump) {
  constexpr std::string_view scope_start = "procedure name = ";
  std::vector<FortranScope> scopes;
  std::vector<std::pair<std::size_t, int>> open;  // the indentation and position of each scope
  FortranSymbol* symbol = nullptr;
  for (std::string line : split(dump, '\n')) {
    const std::size_t indent = std::min(line.find_first_not_of(' '), line.size());
    line.erase(0, indent);
    const bool is_scope = line.starts_with(scope_start);
    if (!is_scope && !line.starts_with("symtree: ")) {
      if (line.starts_with("code:")) symbol = nullptr;
      if (symbol != nullptr) read_property(line, *symbol);
      continue;
    }
    symbol = nullptr;
    while (!open.empty() && open.back().first >= indent) open.pop_back();
    if (is_scope) {
      scopes.push_back({line.substr(scope_start.size()), open.empty() ? -1 : open.back().second});
      open.emplace_back(indent, scopes.size() - 1);
    } else if (!open.empty() && line.find("from namespace") == std::string::npos) {
      // A derived type is listed with a capital, or by number if the scope cannot name it.
      const char initial = quoted_after(line, "symtree: '")[0];
      const bool is_type = (initial >= 'A' && initial <= 'Z') || initial == '@';
      FortranScope& scope = scopes[open.back().second];
      symbol = &(is_type ? scope.types : scope.symbols)[quoted_after(line, "symbol: '")];
      if (!symbol->components.empty()) {
        symbol = nullptr;  // its constructor has the same name
      } else {
        *symbol = {.label = quoted_after(line, "binding_label: '")};
      }
    }
  }
  return scopes;
}

}  // namespace omniarray::detail
