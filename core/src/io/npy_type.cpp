#include "io/npy_type.hpp"

#include "ops/view.hpp"

namespace omniarray::detail::io {
namespace {

constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';
constexpr char foreign_order = native_order == '<' ? '>' : '<';

/// The kind and the size, such as "f8".
std::string code_of(DType dtype) {
  const char kind = dtype == bool_       ? 'b'
                    : is_complex(dtype)  ? 'c'
                    : is_floating(dtype) ? 'f'
                    : is_signed(dtype)   ? 'i'
                                         : 'u';
  return fmt::format("{}{}", kind, item_size(dtype));
}

/// NumPy also reads the letters of C's types, which some other writers use.
std::string_view without_alias(std::string_view code) {
  static constexpr std::pair<std::string_view, std::string_view> aliases[] = {
      {"?", "b1"}, {"b", "i1"}, {"B", "u1"}, {"h", "i2"},  {"H", "u2"},      {"i", "i4"},
      {"I", "u4"}, {"l", "i8"}, {"L", "u8"}, {"q", "i8"},  {"Q", "u8"},      {"e", "f2"},
      {"f", "f4"}, {"d", "f8"}, {"F", "c8"}, {"D", "c16"}, {"float16", "f2"}};
  for (const auto& [alias, meaning] : aliases) {
    if (code == alias) return meaning;
  }
  return code;
}

std::string_view describe_unsupported(std::string_view code) {
  if (code == "f12" || code == "f16" || code == "g" || code == "c24" || code == "c32" ||
      code == "G")
    return "long doubles";
  const bool is_sized = code.size() == 1 || (code.size() > 1 && code[1] >= '0' && code[1] <= '9');
  const char kind = is_sized ? code[0] : '\0';
  if (kind == 'O') return "pickled Python objects";
  if (kind == 'S' || kind == 'U' || kind == 'a') return "strings";
  if (kind == 'M' || kind == 'm') return "dates or durations";
  if (kind == 'V') return "raw bytes";
  return "elements of an unknown type";
}

}  // namespace

StoredType parse_type(std::string_view context, std::string_view text) {
  const bool has_order = text.find_first_of("<>|=") == 0;
  const std::string_view code = without_alias(text.substr(has_order ? 1 : 0));
  const bool is_swapped = text.starts_with(foreign_order);
  if (code == "f2") return {float32, 2, is_swapped};
  for (int number = 0; number <= OA_COMPLEX128; ++number) {
    if (number >= OA_DTYPE_COUNT && !abi::is_complex(number)) continue;
    const auto dtype = static_cast<DType>(number);
    if (code == code_of(dtype) || code == name(dtype)) return {dtype, item_size(dtype), is_swapped};
  }
  fail<TypeError>(
      context,
      "it holds {} ('{}'); save it as bools, integers, float32, float64, complex64 or complex128",
      describe_unsupported(code), text);
}

std::string type_string(DType dtype) {
  return (item_size(dtype) == 1 ? '|' : native_order) + code_of(dtype);
}

}  // namespace omniarray::detail::io
