// The function that a native source is asked for, and the glue that lets the core call it.
#pragma once

#include <omniarray/language.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/source/tokens.hpp"

namespace omniarray::detail {

/// What the source says of a parameter. The compiler adds the rest; see glue/oa_glue.h.
struct Declared {
  std::string name;
  std::string spelling;
  /// A C declarator in which `type_name` stands for the name. C++ needs none.
  std::string declaration;
  bool is_output = false;
  bool is_scalar = false;
  int rank = 0;
  int dtype = 0;
  bool is_contiguous = false;
};

inline constexpr std::string_view type_name = "oa_declared";

struct Entry {
  std::string function;  ///< as the glue names it
  std::vector<Declared> parameters;
  std::string preamble;  ///< C that the glue needs first
};

/// From preprocessed C or C++, whose own text is in `file`. Throws CompileError.
Entry find_c_entry(TokenSpan tokens, const std::string& file, const std::string& name,
                   Language language);

/// From the output of gfortran's -fdump-fortran-original. Throws CompileError.
Entry find_fortran_entry(std::string_view dump, const std::string& name);

/// Source that exports an oa_glue. It is C++ for C++, and otherwise C.
std::string glue_for(const Entry& entry, Language language);

/// Throws a CompileError that reads "function: message".
[[noreturn]] void refuse(std::string_view function, std::string_view message);

/// Throws a CompileError that lists the functions that there are.
[[noreturn]] void refuse_missing(std::string_view function, const std::vector<std::string>& others);

}  // namespace omniarray::detail
