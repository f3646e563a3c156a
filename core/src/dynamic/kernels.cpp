#include <omniarray/grid_kernel.hpp>
#include <omniarray/native_function.hpp>
#include <omniarray/pattern_kernels.hpp>

#include "dynamic/table.hpp"

namespace omniarray::dynamic {

template <>
struct Type<Argument> {
  static std::string annotation() { return "an array, a number, None or memory"; }
  static Argument read(const Field& field) {
    if (std::holds_alternative<std::monostate>(*field.value)) return nullptr;
    if (const auto* array = std::get_if<Array>(field.value)) return *array;
    if (const auto* scalar = std::get_if<Scalar>(field.value)) return *scalar;
    return held<Argument>(field);
  }
};

struct Kernel::Request {
  Arguments arguments;
  LaunchOptions options;
  std::optional<Grid> grid;
};

namespace {

using Launcher = Kernel::Launcher;
using MaybeText = const std::optional<std::string>&;
using MaybeSizes = const std::optional<Shape>&;

void refuse_grid(const Kernel::Request& request) {
  if (request.grid) throw TypeError("launch: only a grid kernel takes a grid");
}

template <class Pattern>
Launcher launcher(Pattern kernel) {
  return [kernel = std::move(kernel)](const Kernel::Request& request) -> Kernel::Launched {
    refuse_grid(request);
    auto launched = kernel.launch(request.arguments, request.options);
    if constexpr (std::same_as<Pattern, ReductionKernel>) {
      return {std::move(launched.event), std::move(launched.result)};
    } else {
      return {std::move(launched)};
    }
  };
}

Launcher grid(Text source, MaybeText name, Text options, Text file_name, MaybeText cuda) {
  SourceOptions all{.options = options, .file_name = file_name};
  if (cuda) all.variants["cuda"] = *cuda;
  const GridKernel kernel =
      name ? KernelSource(source, all).kernel(*name) : GridKernel(source, all);
  return [kernel](const Kernel::Request& request) -> Kernel::Launched {
    if (!request.grid) throw TypeError("launch: a grid kernel needs a grid");
    return {kernel.launch(*request.grid, request.arguments, request.options)};
  };
}

Launcher elementwise(Text parameters, Text body, Text name, Text preamble, Text options) {
  return launcher(ElementwiseKernel(parameters, body, {name, preamble, options}));
}

Launcher reduction(Text parameters, Text type, Text neutral, Text map, Text reduce, Text finish,
                   MaybeType dtype, const Axes& axes, Text name, Text preamble, Text options) {
  return launcher(ReductionKernel({parameters, type, neutral, map, reduce, finish, dtype, axes},
                                  {name, preamble, options}));
}

Launcher scan(Text type, Text neutral, Text combine, Text parameters, MaybeText map,
              Text segment_start, MaybeText store, bool exclusive, MaybeAxis axis, Text name,
              Text preamble, Text options) {
  const Scan usual;
  return launcher(ScanKernel({parameters, type, neutral, map.value_or(usual.map), combine,
                              segment_start, store.value_or(usual.store), exclusive, axis},
                             {name, preamble, options}));
}

Launcher native(Text source, Text name, Text language, Text options, Text file_name) {
  constexpr std::array languages{Language::c, Language::cpp, Language::fortran};
  const int number = choose("native", "language", language, {"c", "cpp", "fortran"});
  return launcher(NativeFunction(source, name, {languages.at(number), options, file_name}));
}

template <class Body>
auto call(const Signature& signature, Body body, std::span<const Named> arguments) {
  Signature::Bound bound;
  signature.bind(arguments, bound);
  return call_with(body, bound);
}

Launcher define(std::string_view kind, std::span<const Named> arguments) {
  switch (choose("kernel", "kind", kind, {"grid", "elementwise", "reduction", "scan", "native"})) {
    case 0:
      return call(
          Signature("grid(source, name=None, *, options='', file_name='source', cuda=None)"), grid,
          arguments);
    case 1:
      return call(Signature("elementwise(parameters, body, *, name='', preamble='', options='')"),
                  elementwise, arguments);
    case 2:
      return call(Signature("reduction(parameters, type, neutral, map, reduce, *, finish='', "
                            "dtype=None, axis=None, name='', preamble='', options='')"),
                  reduction, arguments);
    case 3:
      return call(
          Signature("scan(type, neutral, combine, *, parameters='', map=None, segment_start='', "
                    "store=None, exclusive=False, axis=None, name='', preamble='', options='')"),
          scan, arguments);
    default:
      return call(
          Signature("native(source, name, *, language='c', options='', file_name='source')"),
          native, arguments);
  }
}

Kernel::Request request_of(Rest<Argument> arguments, MaybeSizes size, MaybeSizes group,
                           MaybeSizes offset, bool blocking, bool timed, MaybeDevice device) {
  Kernel::Request result{std::move(arguments), {blocking, timed, device}};
  if (!size && !group && !offset) return result;
  result.grid.emplace(size.value_or(Shape()));
  result.grid->group = group.value_or(Shape());
  result.grid->offset = offset.value_or(Shape());
  return result;
}

}  // namespace

Kernel::Kernel(std::string_view kind, std::span<const Named> arguments)
    : launcher_(define(kind, arguments)) {}

Value Kernel::Launched::wait() const {
  event.wait();
  if (result) return *result;
  const std::optional<Scalar> number = event.outcome().value;
  return number ? Value(*number) : Value();
}

Kernel::Launched Kernel::launch(std::span<const Named> arguments) const {
  static const Signature& signature = *new Signature(
      "launch(*arguments, grid=None, group=None, offset=None, blocking=True, timed=True, "
      "device=None)");
  return launcher_(call(signature, request_of, arguments));
}

}  // namespace omniarray::dynamic
