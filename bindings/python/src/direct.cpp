#include "direct.hpp"

#include <utility>

#include "values.hpp"

namespace omniarray::python {
namespace {

/// Where this thread's direct call keeps the GIL's release, until that has happened.
thread_local std::optional<ReleasedGil>* kept = nullptr;

template <class Body>
Array keeping_gil(const Body& body) {
  struct Scope {
    // Freeing an array may run Python code that makes a call of its own.
    ~Scope() { kept = outer; }
    std::optional<ReleasedGil> release;
    decltype(kept) outer = std::exchange(kept, &release);
  } scope;
  return body();
}

std::optional<Operand> operand_in(PyObject* object) {
  if (const Array* array = array_in(object)) return *array;
  if (PyFloat_CheckExact(object)) return PyFloat_AS_DOUBLE(object);
  if (!PyLong_CheckExact(object)) return {};
  int overflow = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(object, &overflow);
  return overflow == 0 ? std::optional<Operand>(value) : std::nullopt;
}

}  // namespace

void release_gil_if_kept() {
  if (kept != nullptr && !*kept && PyGILState_Check() != 0) kept->emplace();
}

std::optional<Array> call_directly(const dynamic::Function& function,
                                   std::span<PyObject* const> arguments) {
  if (arguments.size() == 1) {
    const auto unary = function.unary();
    const Array* x = array_in(arguments[0]);
    if (unary != nullptr && x != nullptr) return keeping_gil([&] { return unary(*x); });
  } else if (const auto binary = function.binary(); binary != nullptr && arguments.size() == 2) {
    const std::optional<Operand> a = operand_in(arguments[0]);
    const std::optional<Operand> b = operand_in(arguments[1]);
    if (a && b) return keeping_gil([&] { return binary(*a, *b); });
  }
  return {};
}

}  // namespace omniarray::python
