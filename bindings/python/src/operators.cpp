#include "operators.hpp"

#include <omniarray/elementwise.hpp>

#include "direct.hpp"
#include "values.hpp"

namespace omniarray::python {
namespace {

using dynamic::Function;
using dynamic::Named;
using dynamic::Value;

/// A function's name, as a template argument.
template <std::size_t Size>
struct Name {
  constexpr Name(const char (&literal)[Size]) {
    std::ranges::copy(literal, text.begin());
  }  // NOLINT(modernize-avoid-c-arrays)
  std::array<char, Size> text{};
};

template <Name name>
const Function& row() {
  static const Function& function = dynamic::function(name.text.data());
  return function;
}

PyObject* apply(const Function& function, PyObject* left, PyObject* right, bool is_in_place) {
  return guarded([&]() -> nb::object {
    const std::array objects{left, right};
    if (!is_in_place) {
      if (std::optional<Array> result = call_directly(function, objects))
        return from_array(std::move(*result));
    }
    const Converter converter(objects);
    std::optional<Value> a = converter.operand(left);
    std::optional<Value> b = converter.operand(right);
    if (!a || !b) return nb::borrow(Py_NotImplemented);
    std::array arguments{Named{{}, std::move(*a)}, Named{{}, std::move(*b)}};
    if (!is_in_place) return to_python(without_gil([&] { return function(arguments); }));
    without_gil([&] {
      arguments[1].value = function(arguments);
      row<"update">()(arguments);
    });
    return nb::borrow(left);
  });
}

template <Name name, bool is_in_place = false>
PyObject* binary(PyObject* left, PyObject* right) {
  return apply(row<name>(), left, right, is_in_place);
}

template <bool is_in_place>
PyObject* power(PyObject* left, PyObject* right, PyObject* modulus) {
  return modulus == Py_None ? binary<"pow", is_in_place>(left, right)
                            : Py_NewRef(Py_NotImplemented);
}

template <Name name>
PyObject* unary(PyObject* object) {
  return guarded([&] {
    const Named argument{{}, Converter({}).value(object)};
    return to_python(without_gil([&] { return row<name>()({&argument, 1}); }));
  });
}

PyObject* compare(PyObject* left, PyObject* right, int which) {
  // In the order of Py_LT to Py_GE.
  constexpr std::array slots{binary<"less">,      binary<"less_equal">, binary<"equal">,
                             binary<"not_equal">, binary<"greater">,    binary<"greater_equal">};
  return slots.at(which)(left, right);
}

/// As in NumPy, a list is an array of indices, and a bool is a mask.
std::vector<Named> index_entries(const Converter& converter, PyObject* key) {
  const bool is_tuple = PyTuple_Check(key);
  std::vector<Named> entries;
  for (PyObject* entry : std::span(is_tuple ? PySequence_Fast_ITEMS(key) : &key,
                                   is_tuple ? PyTuple_GET_SIZE(key) : 1)) {
    const bool is_list = PyList_Check(entry) || PyTuple_Check(entry);
    if (!is_list) {
      Value value = converter.value(entry);
      const auto* number = std::get_if<Scalar>(&value);
      if (number == nullptr || !std::holds_alternative<bool>(number->value())) {
        entries.push_back({{}, std::move(value)});
        continue;
      }
    }
    const Array indices = converter.array(entry);
    entries.push_back({{}, indices.size() == 0 ? astype(indices, int64) : indices});
  }
  return entries;
}

PyObject* get_item(PyObject* self, PyObject* key) {
  return guarded([&] {
    const auto& x = nb::cast<const Array&>(nb::handle(self));
    const std::vector<Named> index = index_entries(Converter({&self, 1}), key);
    return from_array(without_gil([&] {
      Array result = dynamic::index(x, index);
      static_cast<void>(result.ndim());  // a mask is waited for here, and not later with the GIL
      return result;
    }));
  });
}

int set_item(PyObject* self, PyObject* key, PyObject* object) {
  PyObject* done = guarded([&] {
    const auto& x = nb::cast<const Array&>(nb::handle(self));
    const Converter converter({&self, 1});
    if (object == nullptr)
      throw TypeError("assign: elements can be set to a value, but not deleted");
    // A list's numbers must fit the type.
    const std::optional<Value> source = PyList_Check(object) || PyTuple_Check(object)
                                            ? converter.array(object, x.dtype())
                                            : converter.operand(object);
    if (!source) throw TypeError("assign: elements can only be set to an array or a number");
    const std::vector<Named> index = index_entries(converter, key);
    const auto* array = std::get_if<Array>(&*source);
    without_gil([&] {
      dynamic::index(x, index).assign(array != nullptr ? Operand(*array)
                                                       : std::get<Scalar>(*source));
    });
    return nb::none();
  });
  Py_XDECREF(done);
  return done != nullptr ? 0 : -1;
}

template <class Pointer>
PyType_Slot slot(int id, Pointer* function) {
  return {id, reinterpret_cast<void*>(function)};
}

}  // namespace

const PyType_Slot* operator_slots() {
#define OA_ARITHMETIC(id, name) \
  slot(Py_nb_##id, binary<name>), slot(Py_nb_inplace_##id, binary<name, true>)
  static const std::array slots{OA_ARITHMETIC(add, "add"),
                                OA_ARITHMETIC(subtract, "subtract"),
                                OA_ARITHMETIC(multiply, "multiply"),
                                OA_ARITHMETIC(true_divide, "divide"),
                                OA_ARITHMETIC(floor_divide, "floor_divide"),
                                OA_ARITHMETIC(remainder, "remainder"),
                                OA_ARITHMETIC(matrix_multiply, "matmul"),
                                OA_ARITHMETIC(lshift, "bitwise_left_shift"),
                                OA_ARITHMETIC(rshift, "bitwise_right_shift"),
                                slot(Py_nb_and, binary<"bitwise_and">),
                                slot(Py_nb_inplace_and, binary<"bitwise_and", true>),
                                slot(Py_nb_or, binary<"bitwise_or">),
                                slot(Py_nb_inplace_or, binary<"bitwise_or", true>),
                                slot(Py_nb_xor, binary<"bitwise_xor">),
                                slot(Py_nb_inplace_xor, binary<"bitwise_xor", true>),
                                slot(Py_nb_power, power<false>),
                                slot(Py_nb_inplace_power, power<true>),
                                slot(Py_nb_negative, unary<"negative">),
                                slot(Py_nb_positive, unary<"positive">),
                                slot(Py_nb_absolute, unary<"abs">),
                                slot(Py_nb_invert, unary<"bitwise_invert">),
                                slot(Py_tp_str, unary<"to_string">),
                                slot(Py_tp_richcompare, compare),
                                slot(Py_tp_hash, PyObject_HashNotImplemented),
                                slot(Py_mp_subscript, get_item),
                                slot(Py_mp_ass_subscript, set_item),
                                PyType_Slot{}};
#undef OA_ARITHMETIC
  return slots.data();
}

}  // namespace omniarray::python
