// What a function does with pointers and with numbers, as far as rewrites need to know.
#pragma once

#include <set>

#include "kernels/source/module.hpp"
#include "kernels/source/types.hpp"

namespace omniarray::detail {

/// All that a pointer may have been derived from, anywhere in its function: the numbers of
/// parameters, and the two below.
using Origins = std::set<int>;
/// It was read from memory, or made from an integer.
inline constexpr int unknown_origin = -1;
/// A variable of the program, such as an array.
inline constexpr int variable_origin = -2;

inline void add(Origins& to, const Origins& more) { to.insert(more.begin(), more.end()); }

/// An object as a rewrite needs it.
struct Object {
  Space space = Space::none;
  std::string spelling;  ///< for a cast; empty if it has no name
  std::string builtin;   ///< as in Type
  std::size_t bytes = 0;
};

/// A read or a write of `range`, which is an expression whose address can be taken.
struct Access {
  TokenRange range;
  Object object;
  Origins origins;
  bool writes = false;
  bool is_pointer = false;  ///< `range` is the object's address instead, as before a `->`
  /// If it lies in an array that the source declares: that name's position, and its type.
  std::optional<std::pair<std::size_t, Type>> array;
};

struct CallArgument {
  TokenRange range;
  std::optional<Object> pointee;  ///< none unless it is a pointer
  Origins origins;
  /// The type that a built-in function needs it to have, if it is a number of another type.
  std::string conversion;
};

struct Call {
  std::size_t name = 0;   ///< its position
  std::size_t close = 0;  ///< the position of the `)`
  std::vector<CallArgument> arguments;
};

struct Loop {
  TokenRange whole;
  TokenRange condition;
};

/// A +, - or * of int or long, which could overflow.
struct SignedOperation {
  std::string type;
  TokenRange whole;
  TokenRange last_operand;
  /// Its result is stored, or goes on into another such operation of the same type.
  bool is_passed_on = false;
  /// Its result is only added to a pointer.
  bool is_index = false;
};

/// A /, %, /= or %= of integers or their vectors, by something that is not a constant.
struct Division {
  std::string type;
  TokenRange whole;
  std::size_t position = 0;  ///< of the operator
};

/// Inner expressions come before outer ones.
struct Body {
  std::vector<Access> accesses;
  std::vector<Call> calls;
  std::vector<Loop> loops;
  std::vector<SignedOperation> signed_operations;
  std::vector<Division> divisions;
  /// Of the pointers that were stored, returned or made integers, so that their uses are not seen.
  Origins escaped;
};

/// Words that are not declared count as numbers. Throws CompileError for bad syntax.
Body read_body(const Module& module, const Function& function);
/// None for a prototype, and for bad syntax, which is left for the compiler to explain.
std::optional<Body> try_read_body(const Module& module, const Function& function);

}  // namespace omniarray::detail
