#include "kernels/source/translate.hpp"

#include <omniarray/errors.hpp>

#include "kernels/cpp/rewrite.hpp"
#include "kernels/source/bounds.hpp"
#include "kernels/source/builtins.hpp"
#include "kernels/source/declarations.hpp"
#include "kernels/source/edits.hpp"
#include "kernels/source/normal_form.hpp"
#include "kernels/source/opencl_dialect.hpp"
#include "kernels/source/reach.hpp"
#include "kernels/source/support.hpp"

namespace omniarray::detail {
namespace {

std::uint32_t flags_of(const Module& module, const BuildOptions& options) {
  const TokenSpan tokens = module.tokens();
  std::uint32_t flags = options.relaxed_math ? OA_SOURCE_RELAXED_MATH : 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string& text = tokens[at].text;
    if (text == no_contraction_pragma) flags |= OA_SOURCE_NO_CONTRACTION;
    if (space_named(text) == Space::local) flags |= OA_SOURCE_USES_GROUPS;
    if (!is_called(tokens, at)) continue;
    if (is_collective(text)) flags |= OA_SOURCE_USES_BARRIERS;
    if (is_among(text, "get_local_id get_local_size get_group_id get_num_groups")) {
      flags |= OA_SOURCE_USES_GROUPS;
    }
    if (is_atomic(text)) flags |= OA_SOURCE_USES_ATOMICS;
    if (text == "printf") flags |= OA_SOURCE_PRINTS;
  }
  return flags;
}

/// Launches check arguments against the sizes of structs as they were worked out here. With these
/// lines, a compiler that disagrees says so.
Tokens with_size_assertions(const Module& module, const Target& target) {
  Edits edits(module.tokens());
  for (const std::string& name : target.entries) {
    const Function& entry = *module.find(name);
    const ParameterList parameters(module, entry);
    for (const DeclaredParameter& parameter : parameters.all) {
      const Type& type = parameter.type;
      const Type& record = innermost(type.form == Type::Form::pointer ? *type.element : type);
      const DataType data = data_type(record);
      if (record.record == nullptr || data.bytes == 0 || cast_spelling(record).empty()) continue;
      edits.insert(
          entry.whole.begin,
          fmt::format("typedef char oa_{}_{}_must_have_{}_bytes[sizeof({}) == {} ? 1 : -1];", name,
                      parameter.name, data.bytes, data.spelling, data.bytes));
    }
  }
  return edits.applied();
}

}  // namespace

Translation translate(const Module& module, const BuildOptions& options, const Target& target) {
  for (const std::string& entry : target.entries) {
    if (module.find(entry) == nullptr) {
      throw CompileError(fmt::format("error: the source does not define '{}'", entry));
    }
  }
  Module current(reached_part(module, target));
  check_support(current, target);
  current = Module(normal_form(current, options, target));
  current = Module(with_size_assertions(current, target));

  Translation result;
  if (target.is_checked) {
    CheckedSource checked = with_bounds_checks(current, target);
    current = Module(reached_part(Module(std::move(checked.tokens)), target));
    result.report = std::move(checked.report);
  }
  result.flags = flags_of(current, options);
  result.text =
      to_text(target.dialect == OA_DIALECT_CPP ? rewrite_as_cpp(current)
                                               : rewrite_as_opencl(current, target, result.flags));
  return result;
}

}  // namespace omniarray::detail
