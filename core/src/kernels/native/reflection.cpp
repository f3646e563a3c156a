#include "kernels/native/reflection.hpp"

#include <fmt/core.h>

#include <omniarray/errors.hpp>
#include <utility>

#include "array/types.hpp"
#include "kernels/native/entry.hpp"

namespace omniarray::detail {
namespace {

using Kind = DataType::Kind;

/// Empty if the library has no such type.
std::optional<DataType> data_type(const oa_glue_type& type) {
  DataType data{.bytes = type.oa_bytes, .alignment = type.oa_alignment};
  const auto as = [&](Kind kind) {
    data.kind = kind;
    return data;
  };
  const auto as_number = [&](oa_kind kind) -> std::optional<DataType> {
    for (int code = 0; code < OA_DTYPE_COUNT; ++code) {
      data.dtype = static_cast<DType>(code);
      if (row(data.dtype).kind == kind && std::cmp_equal(item_size(data.dtype), data.bytes)) {
        return as(type.oa_kind == OA_GLUE_CHAR ? Kind::character : Kind::number);
      }
    }
    return {};
  };
  switch (type.oa_kind) {
    case OA_GLUE_VOID:
      return DataType{};
    case OA_GLUE_BOOL:
      return as_number(OA_KIND_BOOL);
    case OA_GLUE_CHAR:
    case OA_GLUE_SIGNED:
      return as_number(OA_KIND_SIGNED);
    case OA_GLUE_UNSIGNED:
      return as_number(OA_KIND_UNSIGNED);
    case OA_GLUE_REAL:
      return as_number(OA_KIND_FLOAT);
    case OA_GLUE_RECORD:
      return as(Kind::record);
    case OA_GLUE_DESCRIPTOR:
      return as(Kind::descriptor);
    default:
      return {};
  }
}

Parameter parameter_of(const oa_glue_type& type, const oa_glue_name& name,
                       const std::string& function) {
  const std::optional<DataType> data = data_type(type);
  if (!data) {
    refuse(function,
           fmt::format("parameter '{}' {} '{}', which no argument can be passed to; use numbers, "
                       "plain structs, pointers to those, or descriptors",
                       name.oa_name, type.oa_passing == OA_GLUE_BY_POINTER ? "points to" : "is a",
                       name.oa_spelling));
  }
  Parameter parameter{.name = name.oa_name, .type = *data};
  parameter.type.spelling = name.oa_spelling;
  parameter.does_write = name.oa_is_output != 0;
  if (data->kind == Kind::descriptor) {
    parameter.passing = Parameter::Passing::pointer;
    // The elements can be written through a descriptor that is const.
    parameter.may_write = name.oa_rank == 0 || type.oa_is_const == 0;
  } else if (type.oa_passing != OA_GLUE_BY_VALUE) {
    const bool is_reference = type.oa_passing == OA_GLUE_BY_REFERENCE || name.oa_is_scalar != 0;
    parameter.passing = is_reference ? Parameter::Passing::reference : Parameter::Passing::pointer;
    parameter.may_write = type.oa_is_const == 0;
  }
  return parameter;
}

template <class T>
Scalar widened(const void* bytes, DType from) {
  T value{};
  cast_on_host(bytes, from, &value, dtype_of<T>, 1);
  return value;
}

}  // namespace

Signature signature_of(const oa_glue& glue, const std::string& function) {
  const std::optional<DataType> result = data_type(glue.oa_types[0]);
  if (!result || result->kind == Kind::record || result->kind == Kind::descriptor) {
    refuse(function,
           "its result must be void, or a number of up to 8 bytes; return anything else through "
           "an argument");
  }
  Signature signature{.name = function, .result = *result};
  for (int i = 1; i < glue.oa_count; ++i) {
    // Angle brackets in a default value can hide where a C++ parameter ends.
    const std::string number = fmt::format("#{}", i);
    const oa_glue_name name = glue.oa_name_count == glue.oa_count
                                  ? glue.oa_names[i]
                                  : oa_glue_name{number.c_str(), "its type"};
    signature.parameters.push_back(parameter_of(glue.oa_types[i], name, function));
  }
  return signature;
}

void check_assumed_shapes(const oa_glue& glue, const Signature& signature,
                          std::span<const NativeArgument> arguments) {
  for (int i = 1; i < glue.oa_count; ++i) {
    if (glue.oa_types[i].oa_kind != OA_GLUE_DESCRIPTOR) continue;
    const oa_glue_name wanted = i < glue.oa_name_count ? glue.oa_names[i] : oa_glue_name{};
    if (wanted.oa_rank == 0 && glue.oa_types[i].oa_passing == OA_GLUE_BY_POINTER) continue;
    const auto about = [&] {
      return fmt::format("{}: parameter '{}'", signature.name, signature.parameters[i - 1].name);
    };
    const auto* given = static_cast<const oa_array_descriptor*>(arguments[i - 1].address);
    if (given == nullptr) throw TypeError(about() + " takes an array, not nullptr");
    if (wanted.oa_rank == 0) continue;
    if (std::cmp_not_equal(given->dtype, wanted.oa_dtype)) {
      throw TypeError(fmt::format(
          "{} is {}, so it takes {} elements, not {}", about(), wanted.oa_spelling,
          name(static_cast<DType>(wanted.oa_dtype)),
          given->dtype <= OA_COMPLEX128 ? name(static_cast<DType>(given->dtype)) : "structs"));
    }
    if (std::cmp_not_equal(given->rank, wanted.oa_rank)) {
      throw ShapeError(fmt::format("{} has rank {}, but its argument has rank {}", about(),
                                   wanted.oa_rank, given->rank));
    }
    if (wanted.oa_is_contiguous != 0 && (given->contiguity & OA_FORTRAN_CONTIGUOUS) == 0) {
      throw ValueError(about() +
                       " is contiguous, but its argument is not in column-major order; pass the "
                       "transpose of a contiguous array");
    }
    // gfortran takes a first stride of 0 to mean 1.
    if (given->size > 0 && given->shape[0] > 1 && given->byte_strides[0] == 0) {
      throw ValueError(about() +
                       " cannot take an array that is broadcast along its first axis; "
                       "pass a copy");
    }
  }
}

std::optional<Scalar> result_from(const DataType& type, std::uint64_t bytes) {
  if (type.kind == Kind::nothing) return {};
  if (type.dtype == bool_) return widened<bool>(&bytes, type.dtype);
  if (is_floating(type.dtype)) return widened<double>(&bytes, type.dtype);
  return is_signed(type.dtype) ? widened<std::int64_t>(&bytes, type.dtype)
                               : widened<std::uint64_t>(&bytes, type.dtype);
}

}  // namespace omniarray::detail
