// Source text for scalar work, valid in C++, CUDA C and OpenCL C.
#pragma once

#include <functional>
#include <omniarray/sdk/program.hpp>
#include <string>
#include <string_view>

namespace omniarray::sdk {

/// The name of a type in generated code, such as "oa_f32" or "oa_user0".
std::string type_name(int dtype);

/// The name of a function from bodies.h, such as "oa_add_f32".
std::string body_name(std::string_view operation, int dtype);

/// bodies.h, expanded for the types that `program` uses and for those in the mask `extra_dtypes`.
/// The text before it must define the types, OA_FN, OA_MATH and OA_IF_F64, as that file says.
std::string bodies_source(const Program& program, unsigned extra_dtypes = 0);

/// The users' functions of a program that has calls, and the names that the expressions below give
/// them and their types. C++ is for the prelude; otherwise the text is OpenCL C.
std::string user_source(const Program& program, bool is_cpp);

/// The expression for a CALL, given the text of each value and of each access's address.
std::string call_expression(const Program& program, int value,
                            const std::function<std::string(int)>& operand_text,
                            const std::function<std::string(int)>& address_text);

/// The expression for a CAST or for a row of the operation table, given the text of each operand.
/// A library operation is written as OA_MATH(name, suffix)(...).
std::string scalar_expression(const Program& program, int value,
                              const std::function<std::string(int)>& operand_text);

/// The value that a combiner starts from. For floats, the dialect must define OA_INFINITY.
std::string identity_expression(int combiner, int dtype);

/// `total` combined with a later `value`. For argmin and argmax this is the condition under which
/// the later value takes over.
std::string combine_expression(int combiner, int dtype, std::string_view total,
                               std::string_view value);

}  // namespace omniarray::sdk
