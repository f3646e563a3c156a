#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <iterator>
#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/host/compiler.hpp>
#include <omniarray/sdk/host/isa.hpp>
#include <sstream>

#include "embedded/user_maths.h.hpp"

namespace omniarray::sdk::host {
namespace {

constexpr std::string_view common_flags =
    "-w -nostdlib -fno-exceptions -fno-asynchronous-unwind-tables -fno-math-errno "
    "-fno-trapping-math -fno-strict-aliasing -fno-stack-protector";
/// Not -O3, whose loop transformations undo the blocking that the schedule chose.
constexpr std::string_view program_flags =
    "-O2 -ftree-vectorize -fwrapv -ffp-contract=off -fno-builtin-memset -fno-builtin-memcpy";
/// g++ would move a test of a scalar, as in `minimum(maximum(x, 0), 1)`, ahead of a choice, and
/// then fail to vectorise the choice between two bools.
constexpr std::string_view gcc_program_flags = "-fno-tree-pre";
/// Probing the stack would touch every page of a private array.
constexpr std::string_view grid_flags =
    "-O3 -funroll-loops --param=max-unroll-times=4 -fno-stack-clash-protection";
constexpr std::string_view user_flags =
    "-std=gnu++17 -fsigned-char -fno-threadsafe-statics -fno-semantic-interposition -lm -lgcc";

/// To show a line, or to count its columns as displayed, g++ would read whatever file has the name
/// in a #line directive. Users' loops promise nothing, so their addresses are compared at run time.
constexpr std::string_view gcc_flags =
    "-fdiagnostics-plain-output -fdiagnostics-column-unit=byte -fmax-errors=5 "
    "-fvect-cost-model=dynamic --param=vect-max-version-for-alias-checks=64 "
    "--param=vect-epilogues-nomask=0";
constexpr std::string_view clang_flags = "-fno-caret-diagnostics -ferror-limit=5";

struct LibraryFunction {
  std::string_view name;
  int arity;
};

#define OA_X(name, arity) LibraryFunction{#name, arity},
constexpr std::array library_functions{OA_LIBRARY_FUNCTIONS(OA_X)};
#undef OA_X

/// As in user_maths.h.
struct Module {
  LibraryForms* library;
  Entries entries;
};

void* load(const std::string& name, const std::string& source, const std::string& flags,
           const char* symbol) {
  std::istringstream all(fmt::format("{} {} {}", common_flags, current_isa().flags, flags));
  const std::vector<std::string> words(std::istream_iterator<std::string>(all), {});
  std::vector<const char*> pointers;
  pointers.reserve(words.size());
  for (const std::string& word : words) pointers.push_back(word.c_str());
  return load_native(name, source, pointers, symbol);
}

/// A compiler's file name proves nothing, so each one's flags are tried until they are not refused.
void* load_with_either(const std::string& name, const std::string& source, const std::string& flags,
                       std::string_view for_gcc, const char* symbol) {
  static std::atomic<bool> was_clang = false;
  const bool clang_first = was_clang;
  for (const bool is_clang : {clang_first, !clang_first}) {
    const std::string_view own = is_clang ? clang_flags : for_gcc;
    try {
      void* loaded = load(name, source, fmt::format("{} {}", flags, own), symbol);
      was_clang = is_clang;
      return loaded;
    } catch (const Failure& failure) {
      const std::string_view first_flag = own.substr(0, own.find(' '));
      if (std::string_view(failure.what()).find(first_flag) == std::string_view::npos) throw;
    }
  }
  return load(name, source, flags, symbol);
}

std::string maths_source() {
  std::string text;
  int row = 0;
  for (const auto& [name, arity] : library_functions) {
    text += fmt::format(
        "OA_LIBRARY_FUNCTION({0}f, float, {1}, {2})\n#define OA_HAS_{0}_f32 , ::oa_call_{0}f\n"
        "OA_LIBRARY_FUNCTION({0}, double, {1}, {3})\n#define OA_HAS_{0}_f64 , ::oa_call_{0}\n",
        name, arity, row, row + 1);
    row += 2;
  }
  return fill(embedded::user_maths_h,
              {{"$functions", text + fmt::format("OA_END_LIBRARY({})", row)}});
}

/// The lines that report an error, or lead from one in the prelude to the user's own line.
std::string errors_in(const std::string& output) {
  std::istringstream lines(output);
  std::string errors;
  bool follows_users_error = false;
  for (std::string line; std::getline(lines, line);) {
    const auto has = [&](std::string_view words) { return line.find(words) != std::string::npos; };
    const bool is_error = has(" error: ");
    if (!is_error && !has("required from here") && !has("requested here")) continue;
    // After an error of the user's, g++ explains in the same form why each overload failed.
    if (!line.starts_with("built-ins:")) {
      follows_users_error = is_error;
    } else if (follows_users_error || !is_error) {
      continue;
    }
    (errors += errors.empty() ? "" : "\n") += line;
  }
  for (const std::string_view scope : {"oa_builtin::", "oa_user::", "oa_vectors::"}) {
    for (std::size_t at = 0; (at = errors.find(scope, at)) != std::string::npos;) {
      errors.erase(at, scope.size());
    }
  }
  return errors.empty() ? output : errors;
}

}  // namespace

std::string fill(std::string_view skeleton,
                 std::initializer_list<std::pair<std::string_view, std::string_view>> holes) {
  std::vector sorted(holes);
  std::ranges::sort(sorted, std::greater{},
                    [&](const auto& hole) { return skeleton.rfind(hole.first); });
  std::string source(skeleton);
  for (const auto& [hole, text] : sorted) source.replace(skeleton.rfind(hole), hole.size(), text);
  return source;
}

bool has_loop(std::string text) {
  std::erase(text, ' ');
  for (std::size_t at = 0; (at = text.find("while(", at)) != std::string::npos; ++at) {
    if (text.compare(at, 8, "while(0)") != 0) return true;
  }
  return text.find("for(") != std::string::npos;
}

void* load_kernel(const std::string& name, const std::string& source) {
  return load_with_either(name, source, fmt::format("-std=c++17 {}", program_flags),
                          gcc_program_flags, "oa_kernel");
}

Entries load_user_code(const std::string& name, const std::string& source, UserCodeKind kind,
                       std::string_view flags) {
  const std::string all_flags = fmt::format(
      "{} {} {}", kind == UserCodeKind::grid ? grid_flags : program_flags, user_flags, flags);
  try {
    const std::string for_gcc =
        fmt::format("{} {}", gcc_flags, kind == UserCodeKind::grid ? "" : gcc_program_flags);
    const Module& module = *static_cast<const Module*>(
        load_with_either(name, maths_source() + source, all_flags, for_gcc, "oa_exports"));
    std::copy_n(current_isa().library(), 2 * library_functions.size(), module.library);
    return module.entries;
  } catch (const Failure& failure) {
    if (failure.status() != OA_COMPILE_FAILED) throw;
    throw Failure(OA_COMPILE_FAILED, errors_in(failure.what()), failure.cure());
  }
}

}  // namespace omniarray::sdk::host
