#include "kernels/source/arithmetic.hpp"

#include "kernels/source/builtins.hpp"

namespace omniarray::detail {
namespace {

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
  const std::optional<Integer> value = evaluate_constant({&literal, 1});
  return value ? integer_type(value->bytes, value->is_unsigned) : *builtin_type("float");
}

Type constant_type(std::string_view name) {
  if (is_among(name, "LONG_MAX LONG_MIN")) return *builtin_type("long");
  const bool is_int = is_among(name,
                               "INT_MAX INT_MIN SHRT_MAX SHRT_MIN USHRT_MAX CHAR_MAX CHAR_MIN "
                               "SCHAR_MAX SCHAR_MIN UCHAR_MAX CHAR_BIT true false");
  return is_int ? *builtin_type("int") : Type{};
}

bool is_scalar(const Type& type) { return is_number(type) || type.form == Type::Form::pointer; }

Type truth_type(const Type& a, const Type& b) {
  return is_scalar(a) && is_scalar(b) ? *builtin_type("int") : Type{};
}

Type common_type(const Type& a, const Type& b) {
  if (is_vector(a) || is_vector(b)) return is_vector(a) ? a : b;
  if (!is_number(a) || !is_number(b)) return {};
  if (a.data.dtype > uint64 || b.data.dtype > uint64) return *builtin_type("float");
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
  if (is_among(name, "select bitselect clz popcount rotate")) return first;
  if (is_among(name,
               "min max clamp mul24 mad24 mul_hi mad_hi hadd rhadd add_sat sub_sat mad_sat")) {
    return common_type(first, last);
  }
  return {};
}

}  // namespace omniarray::detail
