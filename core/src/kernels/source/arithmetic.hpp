// The types of arithmetic expressions. One that is not worked out is opaque.
#pragma once

#include "kernels/source/types.hpp"

namespace omniarray::detail {

/// Of a number or a character.
Type literal_type(const Token& literal);

/// Of a built-in constant such as INT_MAX.
Type constant_type(std::string_view name);

/// A number or a pointer.
bool is_scalar(const Type& type);

/// Of a comparison, or of a logical operation.
Type truth_type(const Type& a, const Type& b);

/// After C's usual arithmetic conversions.
Type common_type(const Type& a, const Type& b);

/// Of `vector.components`, or of `vector[i]` if there are no components.
Type component_type(const Type& vector, std::string_view components);

/// What the arguments of a built-in function such as `min` or `pow` are all converted to.
Type overload_type(std::string_view name, const std::vector<Type>& arguments);

/// What a built-in function returns, for the common ones.
Type builtin_result(std::string_view name, const std::vector<Type>& arguments);

}  // namespace omniarray::detail
