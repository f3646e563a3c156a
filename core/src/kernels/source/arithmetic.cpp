#include "kernels/source/arithmetic.hpp"

#include <algorithm>
#include <array>

#include "kernels/source/builtins.hpp"

namespace omniarray::detail {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> constants{{
    {"int",
     "INT_MAX INT_MIN SHRT_MAX SHRT_MIN USHRT_MAX CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN UCHAR_MAX "
     "CHAR_BIT true false"},
    {"uint", "UINT_MAX"},
    {"long", "LONG_MAX LONG_MIN"},
    {"ulong", "ULONG_MAX"},
    {"float", "FLT_MAX FLT_MIN FLT_EPSILON MAXFLOAT HUGE_VALF INFINITY NAN"},
    {"double", "DBL_MAX DBL_MIN DBL_EPSILON HUGE_VAL"},
}};

// The arguments and the result of each of these have one type.
constexpr std::string_view number_functions =
    "min max clamp mul24 mad24 mul_hi mad_hi hadd rhadd add_sat sub_sat mad_sat rotate clz "
    "popcount bitselect";
constexpr std::string_view real_functions =
    "acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos "
    "cosh "
    "cospi erf erfc exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod hypot lgamma log log2 "
    "log10 log1p logb mad maxmag minmag nextafter pow powr remainder rint round rsqrt sin sinh "
    "sinpi "
    "sqrt tan tanh tanpi tgamma trunc degrees radians mix step smoothstep sign";

bool is_vector(const Type& type) { return type.data.kind == DataType::Kind::vector; }

bool is_number(const Type& type) {
  return type.form == Type::Form::plain && type.data.bytes != 0 && !is_vector(type);
}

Type integer_type(std::size_t bytes, bool is_unsigned) {
  return *builtin_type(std::string(is_unsigned ? "u" : "") + (bytes == 8 ? "long" : "int"));
}

std::string lane_name(const Type& type) {
  return type.builtin.substr(0, type.builtin.find_first_of("0123456789"));
}

}  // namespace

Type literal_type(const Token& literal) {
  if (const std::optional<Integer> value = evaluate_constant({&literal, 1})) {
    return integer_type(value->bytes, value->is_unsigned);
  }
  const char last = literal.text.back();
  if (literal.kind != Token::Kind::number ||
      literal.text.find_first_of(".eEpP") == std::string::npos)
    return {};
  return builtin_type(last == 'f' || last == 'F' ? "float"
                      : last <= '9'              ? "double"
                                                 : "")
      .value_or(Type{});
}

Type constant_type(std::string_view name) {
  for (const auto& [type, names] : constants) {
    if (is_among(name, names)) return *builtin_type(type);
  }
  if (name.starts_with("M_")) return *builtin_type(name.ends_with("_F") ? "float" : "double");
  return {};
}

bool is_scalar(const Type& type) { return is_number(type) || type.form == Type::Form::pointer; }

Type truth_type(const Type& a, const Type& b) {
  return is_scalar(a) && is_scalar(b) ? *builtin_type("int") : Type{};
}

Type common_type(const Type& a, const Type& b) {
  if (is_vector(a) || is_vector(b)) return is_vector(a) ? a : b;
  if (!is_number(a) || !is_number(b)) return {};
  if (const DType widest = std::max(a.data.dtype, b.data.dtype); widest > uint64) {
    return *builtin_type(widest == float64 ? "double" : "float");
  }
  const std::size_t bytes = std::max({a.data.bytes, b.data.bytes, std::size_t{4}});
  const auto is_unsigned = [&](const Type& type) {
    return type.data.bytes == bytes && type.data.dtype >= uint8;
  };
  return integer_type(bytes, is_unsigned(a) || is_unsigned(b));
}

Type component_type(const Type& vector, std::string_view components) {
  if (!is_vector(vector)) return {};
  const Type lane = *builtin_type(lane_name(vector));
  std::size_t count = components.size();
  if (is_among(components, "lo hi even odd")) {
    count = vector.data.bytes / lane.data.bytes / 2;
  } else if (components.starts_with('s') || components.starts_with('S')) {
    --count;
  }
  return count <= 1 ? lane : builtin_type(lane.builtin + std::to_string(count)).value_or(Type{});
}

Type overload_type(std::string_view name, const std::vector<Type>& arguments) {
  const bool needs_reals = is_among(name, real_functions);
  if (arguments.empty() || (!needs_reals && !is_among(name, number_functions))) return {};
  Type type = arguments.front();
  for (const Type& argument : arguments) {
    if (!is_number(argument) || argument.data.dtype != type.data.dtype ||
        type.data.dtype == bool_) {
      type = common_type(type, argument);
    }
  }
  return needs_reals && is_number(type) && type.data.dtype <= uint64 ? *builtin_type("double")
                                                                     : type;
}

Type builtin_result(std::string_view name, const std::vector<Type>& arguments) {
  if (name.starts_with("convert_") || name.starts_with("as_")) {
    name.remove_prefix(name.find('_') + 1);
    return builtin_type(name.substr(0, name.find('_'))).value_or(Type{});
  }
  if (name.starts_with("get_")) return *builtin_type(name == "get_work_dim" ? "uint" : "size_t");
  if (arguments.empty()) return {};
  const Type& first = arguments.front();
  const Type& last = arguments.back();
  if (is_atomic(name) && first.element) return *first.element;
  if (name.starts_with("vload") && last.element) {
    return builtin_type(last.element->builtin + std::string(name.substr(5))).value_or(Type{});
  }
  return name == "select" ? first : overload_type(name, arguments);
}

}  // namespace omniarray::detail
