// The steps of the rewrite, in the order that they run. What a step inserts round an expression
// lies outside what earlier steps inserted there, so tighter-binding constructs come first.
#pragma once

#include "kernels/cpp/declarations.hpp"

namespace omniarray::detail::cpp {

/// Respells single tokens: qualifiers, and names that C++ reserves.
void respell_words(Draft& draft, const Declarations& names);

/// Vector and compound literals, and `vec_step`.
void rewrite_literals(Draft& draft, const Declarations& names);

/// Returns the declarations that the swizzles need.
std::string rewrite_swizzles(Draft& draft, const Declarations& names);

/// Shifts, division and signed overflow.
void guard_operators(Draft& draft, const Declarations& names);

/// `?:` whose condition may be a vector.
void rewrite_choices(Draft& draft, const Declarations& names);

/// The conversions between pointers that C makes unasked.
void convert_pointers(Draft& draft, const Declarations& names);

/// Atomics, group copies and printf.
void rewrite_built_in_calls(Draft& draft, const Declarations& names);

/// Subscripts that move evenly from one work-item to the next.
void mark_steps(Draft& draft, const Declarations& names);

/// Sums that are best left scalar.
void mark_sums(Draft& draft, const Declarations& names);

void rewrite_designators(Draft& draft, const Declarations& names);

/// Qualifiers, the hidden work-item, and missing returns. `kernel` is the one that a grid runs, or
/// null. Returns what follows the user's text.
std::string rewrite_functions(Draft& draft, const Declarations& names, const Declarator* kernel);

/// Enums and nested structs. It moves tokens, with their edits.
void rewrite_types(Draft& draft, const Declarations& names);

/// Address spaces, and initialisers that a jump may pass. It copies tokens, with their edits.
void place_variables(Draft& draft, const Declarations& names);

}  // namespace omniarray::detail::cpp
