// The files in `parts` are cut into sections, and a text gets those that it names, directly or
// through other sections. A section starts at a line
//
//   //: name name ...       which lists what it declares, or
//   OA_CL_MACRO(name, ...   which declares that name.
#include <algorithm>
#include <cctype>
#include <omniarray/sdk/opencl_c/families.hpp>
#include <omniarray/sdk/opencl_c/prelude.hpp>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "embedded/atomics.h.hpp"
#include "embedded/constants.h.hpp"
#include "embedded/conversions.h.hpp"
#include "embedded/geometry.h.hpp"
#include "embedded/integers.h.hpp"
#include "embedded/lanewise.h.hpp"
#include "embedded/language.h.hpp"
#include "embedded/maths.h.hpp"
#include "embedded/memory.h.hpp"
#include "embedded/operators.h.hpp"
#include "embedded/relations.h.hpp"
#include "embedded/swizzles.h.hpp"
#include "embedded/vectors.h.hpp"
#include "embedded/work_items.h.hpp"

namespace omniarray::sdk {
namespace {

/// Each may use what comes before it.
constexpr std::string_view parts[] = {
    embedded::language_h, embedded::constants_h, embedded::operators_h,   embedded::vectors_h,
    embedded::swizzles_h, embedded::lanewise_h,  embedded::relations_h,   embedded::maths_h,
    embedded::integers_h, embedded::geometry_h,  embedded::conversions_h, embedded::memory_h,
    embedded::atomics_h,  embedded::work_items_h};

/// The section that every text gets.
constexpr std::string_view root = "OA_CL_FN";

std::vector<std::string_view> words_of(std::string_view text) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::vector<std::string_view> words;
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), is_letter)) != text.end();) {
    const auto end = std::find_if_not(at, text.end(), is_letter);
    words.emplace_back(at, end);
    at = end;
  }
  return words;
}

struct Library {
  Library() {
    for (std::string_view rest : parts) {
      while (!rest.empty()) {
        const std::string_view line =
            rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
        rest.remove_prefix(line.size());
        add(line);
      }
    }
  }

  void add(std::string_view line) {
    const bool is_heading = line.starts_with("//:");
    if (is_heading) {
      if (sections.empty() || !sections.back().empty()) sections.emplace_back();
      for (const std::string_view name : words_of(line))
        declared.emplace(name, sections.size() - 1);
    } else if (line.starts_with("OA_CL_") && line[words_of(line)[0].size()] == '(') {
      declared.emplace(words_of(line)[1], sections.size());
      sections.emplace_back(line);
    } else if (const std::size_t first = line.find_first_not_of(" \n");
               first != std::string_view::npos && !line.substr(first).starts_with("//")) {
      sections.back() += line;
    }
  }

  std::vector<std::string> sections;
  std::unordered_multimap<std::string_view, std::size_t> declared;
};

}  // namespace

std::string with_prelude(std::string_view text) {
  // Never destroyed: a kernel may be compiled while the process exits.
  static const Library& library = *new Library;
  std::vector<std::string_view> pending = words_of(text);
  std::unordered_set<std::string_view> seen;
  std::string families;
  for (const std::string_view word : pending) {
    if (seen.insert(word).second) families += family_declaration(word);
  }
  pending.assign(seen.begin(), seen.end());
  pending.push_back(root);
  for (const std::string_view word : words_of(families)) pending.push_back(word);

  std::vector<bool> is_needed(library.sections.size());
  while (!pending.empty()) {
    const auto [first, last] = library.declared.equal_range(pending.back());
    pending.pop_back();
    for (auto entry = first; entry != last; ++entry) {
      if (is_needed[entry->second]) continue;
      is_needed[entry->second] = true;
      for (const auto word : words_of(library.sections[entry->second])) pending.push_back(word);
    }
  }

  std::string source = "\n#line 1 \"built-ins\"\nnamespace oa_builtin {\n";
  for (std::size_t n = 0; n < is_needed.size(); ++n) {
    if (is_needed[n]) source += library.sections[n];
  }
  return source + families + "}\n" + std::string(text);
}

}  // namespace omniarray::sdk
