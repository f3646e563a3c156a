#include "grid_source.hpp"

#include <fmt/core.h>

#include <omniarray/sdk/gpu/grid.hpp>
#include <omniarray/sdk/gpu/skeleton.hpp>
#include <omniarray/sdk/opencl_c/prelude.hpp>

#include "embedded/grid.cuh.hpp"
#include "embedded/native.cuh.hpp"

namespace omniarray::cuda {
namespace {

namespace gpu = sdk::gpu;

gpu::Holes holes_of(const oa_parameter& parameter, std::size_t n) {
  const bool is_value = parameter.kind == OA_PARAMETER_VALUE;
  const bool is_local = parameter.kind == OA_PARAMETER_LOCAL;
  return {
      {"n", std::to_string(n)},
      {"ordinal", std::to_string(n + 1)},
      {"bytes", std::to_string(is_value ? parameter.bytes : 0)},
      {"what", is_value ? fmt::format("a value of {} bytes", parameter.bytes) : "a pointer"},
      {"type", is_local ? "unsigned" : fmt::format("oa_cl::oa_parameter_{}", n)},
      {"argument", is_local ? fmt::format("(oa_cl::oa_parameter_{0})(oa_local_memory + oa_{0})", n)
                            : fmt::format("oa_{}", n)}};
}

// For "NAME" or "NAME=VALUE".
std::string directive_for(std::string_view definition) {
  const std::size_t equals = definition.find('=');
  return fmt::format("#define {} {}\n", definition.substr(0, equals),
                     equals == std::string_view::npos ? "1" : definition.substr(equals + 1));
}

}  // namespace

GridSource::GridSource(const oa_source& source)
    : name(source.name),
      text(source.text),
      flags(source.flags),
      is_native(source.dialect == OA_DIALECT_NATIVE),
      prints((flags & OA_SOURCE_PRINTS) != 0 ||
             (is_native && text.find("printf") != std::string::npos)),
      parameters(source.parameters, source.parameters + source.parameter_count) {
  options = {prelude_options.begin(), prelude_options.end()};
  if (is_native) options = {"--std=c++17"};
  if ((flags & OA_SOURCE_RELAXED_MATH) != 0) options.emplace_back("--use_fast_math");
  if ((flags & OA_SOURCE_NO_CONTRACTION) != 0) options.emplace_back("--fmad=false");
  for (const char* const* option = source.options; option != nullptr && *option != nullptr;
       ++option) {
    // As an option, a macro such as T would also change NVRTC's own header.
    if (const std::string_view word = *option; word.starts_with("-D")) {
      definitions += directive_for(word.substr(2));
    } else {
      options.emplace_back(word);
    }
  }
}

Build GridSource::build(const GridVariant& variant) const {
  std::vector<gpu::Holes> each;
  for (const oa_parameter& parameter : parameters) {
    if (is_native && parameter.kind == OA_PARAMETER_LOCAL) continue;
    each.push_back(holes_of(parameter, each.size()));
  }
  if (is_native) {
    const gpu::Holes holes{{"name", name}, {"count", std::to_string(each.size())}};
    return {.name = name,
            .text = fmt::format("{}#line 1 \"cuda variant\"\n{}\n\n{}", definitions, text,
                                gpu::fill_holes(embedded::native_cuh, holes, each)),
            .options = options,
            .entry = name,
            .may_be_mangled = true,
            .reads_files = text.find("include") != std::string::npos};
  }
  const gpu::Holes holes{
      {"general", variant.general ? "1" : "0"},
      {"guarded", gpu::sees_groups(flags) ? "0" : "1"},
      {"bounds", variant.threads == 0 ? "" : fmt::format("__launch_bounds__({})", variant.threads)},
      {"source", sdk::with_prelude(text)}};
  return {.name = name,
          .text = gpu::fill_holes(embedded::grid_cuh, holes, each),
          .options = options,
          .entry = gpu::entry_point};
}

}  // namespace omniarray::cuda
