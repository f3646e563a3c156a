#include "kernels/cpp/declarations.hpp"

#include <algorithm>
#include <unordered_map>

namespace omniarray::detail::cpp {
namespace {

constexpr std::string_view type_keywords =
    "void bool _Bool char short int long float double signed unsigned";
constexpr std::string_view storage_words =
    "typedef static extern register auto inline __inline __inline__ kernel __kernel";

}  // namespace

bool is_vector_type(std::string_view word) {
  const std::optional<Type> type = builtin_type(word);
  return type && type->data.kind == DataType::Kind::vector;
}

bool is_real_number(const Token& token) {
  const bool is_hex = token.text.starts_with("0x") || token.text.starts_with("0X");
  return token.kind == Token::Kind::number &&
         token.text.find_first_of(is_hex ? "pP" : ".eE") != std::string::npos;
}

bool is_qualifier(std::string_view word) {
  return space_named(word).has_value() ||
         is_among(word, "const __const volatile __volatile__ restrict __restrict __restrict__");
}

class Declarations::Reader {
 public:
  explicit Reader(Declarations& result) : result_(result), draft_(result.draft_) {}

  /// Reads declarations and statements. What they declare is visible up to `visible_end`.
  void read(TokenRange range, Level level, std::size_t visible_end) {
    for (std::size_t at = range.begin; at < range.end;) {
      resolve(at);
      const bool may_declare = at == range.begin || draft_.is_any(at - 1, "; } :");
      if (may_declare && starts_declaration(at)) {
        at = std::max(at + 1, declaration(at, level, visible_end));
        continue;
      }
      if (draft_.is(at, "{"))
        read(inside(at), Level::block, draft_.partner(at));
      else if (draft_.is(at - 1, "for"))
        read(inside(at), Level::block, statement_end(at));
      else if (opens(draft_[at]))
        resolve(inside(at));
      at = draft_.skip(at);
    }
  }

 private:
  struct Binding {
    const Declarator* declarator;
    std::size_t visible_end;
  };

  [[nodiscard]] TokenRange inside(std::size_t open) const {
    return {open + 1, draft_.partner(open)};
  }

  /// Early for an `if` with an `else`, which at worst leaves a use unresolved.
  [[nodiscard]] std::size_t statement_end(std::size_t at) const {
    while (at < draft_.size() && !draft_.is_any(at, "; { }")) at = draft_.skip(at);
    return draft_.skip(at);
  }

  void resolve(std::size_t at) {
    if (!draft_.is_word(at) || draft_.is_any(at - 1, ". -> struct union enum goto")) return;
    const auto found = bindings_.find(draft_[at].text);
    if (found == bindings_.end()) return;
    std::vector<Binding>& stack = found->second;
    while (!stack.empty() && stack.back().visible_end <= at) stack.pop_back();
    if (!stack.empty()) result_.meanings_[at] = stack.back().declarator;
  }

  void resolve(TokenRange range) {
    for (std::size_t at = range.begin; at < range.end; ++at) resolve(at);
  }

  [[nodiscard]] bool starts_declaration(std::size_t at) const {
    return draft_.is_any(at, storage_words) || (result_.starts_type(at) && !draft_.is(at + 1, ":"));
  }

  /// What all the declarators of a declaration have in common.
  Declarator specifiers(std::size_t at, Level level) {
    Declarator shared{.level = level, .specifiers = {at, at}};
    std::optional<Space> space;
    for (bool has_type = false;; at = draft_.skip(at)) {
      resolve(at);
      const std::string& word = draft_[at].text;
      if (is_qualifier(word) || is_among(word, storage_words)) {
        if (space_named(word)) space = space_named(word);
        shared.is_typedef |= word == "typedef";
        shared.is_kernel |= word.ends_with("kernel");
        continue;
      }
      if (is_among(word, "struct union enum")) {
        if (draft_.is_word(at + 1)) ++at;
        if (draft_.is(at + 1, "{")) {
          ++at;
          if (word == "enum")
            resolve(inside(at));
          else
            read(inside(at), Level::members, 0);
        }
      } else if (is_among(word, "typeof __typeof __typeof__")) {
        resolve(inside(++at));
      } else if (is_among(word, type_keywords) || (!has_type && result_.starts_type(at))) {
        const Declarator* named = result_.meaning(at);
        shared.type = named != nullptr ? named->type
                                       : TypeFacts{.is_void = word == "void",
                                                   .involves_vector = is_vector_type(word)};
      } else {
        break;
      }
      has_type = true;
    }
    if (space) shared.type.space = *space;
    if (space && !shared.type.is_pointer) shared.type.target = *space;
    shared.specifiers.end = at;
    return shared;
  }

  /// Reads one declarator, with its initialiser or its body.
  Declarator& declarator(std::size_t at, const Declarator& shared, std::size_t visible_end) {
    Declarator& declared = result_.declarators_.emplace_back(shared);
    TypeFacts& type = declared.type;
    declared.range = {at, at};
    std::size_t& end = declared.range.end;
    while (end < draft_.size() && !draft_.is_any(end, ", ; = { ) ] }")) end = draft_.skip(end);
    for (; at < end && (draft_.is_any(at, "* (") || is_qualifier(draft_[at].text)); ++at) {
      if (draft_.is(at, "*")) {
        type = {.target = type.target, .is_pointer = true, .involves_vector = type.involves_vector};
      }
      type.space = space_named(draft_[at].text).value_or(type.space);
    }
    if (at < end && draft_.is_word(at)) declared.name = at++;
    if (draft_.is(at, "[")) type.is_pointer = false, type.is_array = true;
    if (type.is_array && shared.level == Level::parameters) {
      type.is_pointer = true, type.is_array = false, type.space = Space::none;
    }
    declared.is_function = draft_.is(at, "(") && declared.name != nowhere;
    if (declared.is_function && draft_.is(end, "{")) declared.body = {end, draft_.skip(end)};
    if (!declared.is_function) resolve({at, end});
    if (declared.name != nowhere) {
      result_.meanings_[declared.name] = &declared;
      if (shared.level != Level::members) {
        bindings_[draft_[declared.name].text].push_back({&declared, visible_end});
      }
    }

    if (declared.is_function) {
      for (const TokenRange item : draft_.items(at)) {
        const Declarator common = specifiers(item.begin, Level::parameters);
        declared.parameters.push_back(
            &declarator(common.specifiers.end, common, std::max(end, declared.body.end)));
      }
      if (declared.body.end != 0) read(inside(end), Level::block, declared.body.end);
    } else if (draft_.is(end, "=")) {
      declared.initialiser = {end + 1, draft_.expression_end(end + 1)};
      resolve(declared.initialiser);
    }
    return declared;
  }

  /// Returns where it ends.
  std::size_t declaration(std::size_t at, Level level, std::size_t visible_end) {
    const Declarator shared = specifiers(at, level);
    for (at = shared.specifiers.end;; ++at) {
      const Declarator& declared = declarator(at, shared, visible_end);
      at = std::max({declared.range.end, declared.initialiser.end, declared.body.end});
      if (!draft_.is(at, ",")) return at;
    }
  }

  Declarations& result_;
  const Draft& draft_;
  std::unordered_map<std::string_view, std::vector<Binding>> bindings_;
};

Declarations::Declarations(const Draft& draft) : draft_(draft), meanings_(draft.size()) {
  Reader(*this).read({0, draft.size()}, Level::file, draft.size());
}

bool Declarations::starts_type(std::size_t at) const {
  if (!draft_.is_word(at) || draft_.is_any(at - 1, ". ->")) return false;
  if (const Declarator* declared = meaning(at)) return declared->is_typedef;
  const std::string& word = draft_[at].text;
  return is_qualifier(word) || is_among(word, type_keywords) || builtin_type(word) ||
         is_among(word, "struct union enum typeof __typeof __typeof__ cl_mem_fence_flags");
}

bool Declarations::names_vector(std::size_t at) const {
  const Declarator* declared = meaning(at);
  if (declared == nullptr) return is_vector_type(draft_[at].text);
  const TypeFacts& type = declared->type;
  return declared->is_typedef && type.involves_vector && !type.is_pointer && !type.is_array;
}

bool Declarations::calls_built_in(std::size_t at) const {
  return draft_.is_word(at) && draft_.is(at + 1, "(") && meaning(at) == nullptr;
}

}  // namespace omniarray::detail::cpp
