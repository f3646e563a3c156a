// The symbol tables that gfortran prints with -fdump-fortran-original. Its C prototypes would be
// easier to read, but they leave out module procedures, and show an array of assumed shape as a
// plain pointer.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace omniarray::detail {

/// A variable, a procedure, a derived type or a component of one.
struct FortranSymbol {
  /// Whether it has one of the attributes in a list such as "POINTER ALLOCATABLE".
  [[nodiscard]] bool has(std::string_view list) const;

  std::string type;  ///< INTEGER, REAL, DERIVED and so on
  std::string kind;  ///< a number, or the name of a derived type
  std::vector<std::string> attributes;
  int rank = 0;
  std::string shape;                ///< AS_EXPLICIT, AS_ASSUMED_SHAPE and so on
  std::vector<std::string> bounds;  ///< the lower and the upper of each axis

  std::string label;                 ///< a procedure's name under bind(c)
  std::vector<std::string> dummies;  ///< an alternate return appears as "[Alt"
  std::string result;
  std::vector<FortranSymbol> components;
};

/// A module, a program or a procedure.
struct FortranScope {
  std::string name;
  int parent = -1;  ///< a position in the list of scopes
  std::map<std::string, FortranSymbol> symbols;
  std::map<std::string, FortranSymbol> types;
};

std::vector<FortranScope> read_fortran_dump(std::string_view dump);

}  // namespace omniarray::detail
