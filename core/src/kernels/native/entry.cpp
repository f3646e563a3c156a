#include "kernels/native/entry.hpp"

#include <fmt/format.h>

#include <omniarray/errors.hpp>

#include "runtime/text.hpp"

namespace omniarray::detail {

std::string glue_for(const Entry& entry, Language language) {
  std::string names = "{0}";
  std::string types;
  std::vector<std::string> each;
  for (const Declared& parameter : entry.parameters) {
    names +=
        fmt::format(", {{{}, {}, {:d}, {:d}, {}, {}, {:d}}}", string_literal(parameter.name),
                    string_literal(parameter.spelling), parameter.is_output, parameter.is_scalar,
                    parameter.rank, parameter.dtype, parameter.is_contiguous);
    if (language == Language::cpp) continue;
    const std::string numbered = fmt::format("{}_{}", type_name, each.size());
    types += fmt::format("typedef {};\n", replaced(parameter.declaration, type_name, numbered));
    each.push_back(fmt::format("OA_X({})", each.size()));
  }
  // The user's -Werror, packing and macros must not change the glue.
  return fmt::format(R"(
#pragma GCC system_header
#pragma pack()
#undef int
#undef const
#include "oa_glue.h"
{}
{}
static const struct oa_glue_name oa_names[] = {{{}}};
#define OA_FUNCTION {}
#define OA_PARAMETERS(OA_X) {}
#define OA_ARGUMENTS(OA_X) {}
#include "oa_reflect_{}.h"
)",
                     entry.preamble, types, names, entry.function, fmt::join(each, " "),
                     fmt::join(each, ", "), language == Language::cpp ? "cpp" : "c");
}

void refuse(std::string_view function, std::string_view message) {
  throw CompileError(fmt::format("{}: {}", function, message));
}

void refuse_missing(std::string_view function, const std::vector<std::string>& others) {
  throw CompileError(
      fmt::format("the source defines no function '{}'; it defines {}", function,
                  others.empty() ? "none at all" : fmt::format("'{}'", fmt::join(others, "', '"))));
}

}  // namespace omniarray::detail
