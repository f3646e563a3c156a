// A built-in function for each row of the library's table.
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <deque>

#include "direct.hpp"
#include "values.hpp"

namespace omniarray::python {
namespace {

/// Whether all that goes by position is an array or a number.
bool takes_operands(const dynamic::Function& function) {
  constexpr std::array<std::string_view, 6> others{"where",       "clip", "fma",
                                                   "if_positive", "isin", "searchsorted"};
  return function.unary() != nullptr || function.binary() != nullptr ||
         std::ranges::count(others, function.name()) != 0;
}

nb::object call(const dynamic::Function& function, PyObject* const* objects, std::size_t positional,
                PyObject* names) {
  const std::size_t count = positional + (names != nullptr ? PyTuple_GET_SIZE(names) : 0);
  static const dynamic::Function* const evaluation = &dynamic::function("eval");
  if (const Array* x = &function == evaluation && count == 1 && names == nullptr
                           ? array_in(objects[0])
                           : nullptr) {
    without_gil([&] { eval(std::span(x, 1)); });
    return nb::none();
  }
  if (names == nullptr) {
    if (std::optional<Array> result = call_directly(function, {objects, count}))
      return from_array(std::move(*result));
  }
  const Converter converter({objects, count});
  std::vector<dynamic::Named> arguments;
  arguments.reserve(count);
  for (std::size_t n = 0; n < count; ++n) {
    const std::string_view name =
        n < positional
            ? ""
            : nb::cast<std::string_view>(nb::handle(PyTuple_GET_ITEM(names, n - positional)));
    std::optional<dynamic::Value> operand;
    if (n < positional && takes_operands(function)) operand = converter.operand(objects[n]);
    arguments.push_back({name, operand ? std::move(*operand) : converter.value(objects[n])});
  }
  dynamic::Value result = without_gil([&] { return function(arguments); });

  // As from `astype(x, x.dtype, copy=False)`, the same array comes back as the same object.
  const Array* given = positional > 0 ? array_in(objects[0]) : nullptr;
  const auto* made = std::get_if<Array>(&result);
  if (given != nullptr && made != nullptr && &given->view() == &made->view())
    return nb::borrow(objects[0]);
  nb::object object = to_python(std::move(result));
  if (function.record().empty()) return object;
  return nb::module_::import_("omniarray._records").attr(nb::cast(function.record()))(*object);
}

[[gnu::noinline]] PyObject* call_row(std::size_t row, PyObject* const* objects,
                                     std::size_t positional, PyObject* names) {
  return guarded([&] { return call(dynamic::functions()[row], objects, positional, names); });
}

// A built-in function has no data of its own, so each row needs its own entry point.
constexpr std::size_t max_functions = 256;

template <std::size_t Row>
PyObject* entry(PyObject* /*module*/, PyObject* const* objects, Py_ssize_t positional,
                PyObject* names) {
  return call_row(Row, objects, positional, names);
}

}  // namespace

void bind_functions(nb::module_& module) {
  static constexpr auto entries = []<std::size_t... Row>(std::index_sequence<Row...>) {
    return std::array{entry<Row>...};
  }(std::make_index_sequence<max_functions>());
  struct Definition {
    std::string name;
    std::string doc;
    PyMethodDef method;
  };
  static auto& definitions = *new std::deque<Definition>;

  dynamic::set_evaluation_hook(release_gil_if_kept);
  nb::dict functions;
  nb::list signatures;
  const nb::str package("omniarray");
  for (const dynamic::Function& function : dynamic::functions()) {
    const auto pointer = reinterpret_cast<void (*)()>(entries.at(definitions.size()));
    const std::string typed = function.typed_signature();
    Definition& own = definitions.emplace_back(Definition{
        std::string(function.name()), std::string(function.signature()) + "\n--\n\n" + typed});
    own.method = {own.name.c_str(), reinterpret_cast<PyCFunction>(pointer),
                  METH_FASTCALL | METH_KEYWORDS, own.doc.c_str()};
    functions[own.name.c_str()] = nb::steal(PyCFunction_NewEx(&own.method, nullptr, package.ptr()));
    signatures.append(typed);
  }
  module.attr("functions") = functions;
  module.attr("signatures") = signatures;
}

}  // namespace omniarray::python
