#include "io/npy_header.hpp"

#include <charconv>

#include "ops/view.hpp"

namespace omniarray::detail::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t length_offset = magic.size() + 2;
constexpr std::uint64_t max_header_bytes = 65536;

/// NumPy aligns the data to this, and leaves room for the outermost extent to have so many digits.
constexpr std::size_t data_alignment = 64;
constexpr std::size_t growth_digits = 21;

/// The start of some bytes from a file, fit for a message.
std::string excerpt(std::string_view bytes) {
  std::string text(bytes.substr(0, 32));
  std::ranges::replace_if(
      text, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text;
}

/// Reads the little of Python's syntax that headers use. It does not nest.
class DictionaryParser {
 public:
  DictionaryParser(std::string_view context, std::string_view text)
      : context_(context), rest_(text) {}

  NpyHeader parse() {
    std::optional<StoredType> type;
    std::optional<bool> is_fortran_order;
    std::optional<Dims> shape;
    expect("{");
    for_each_item("}", [&] {
      const std::string key = string();
      expect(":");
      if (key == "descr" && !type) {
        type = stored_type();
      } else if (key == "fortran_order" && !is_fortran_order) {
        is_fortran_order = boolean();
      } else if (key == "shape" && !shape) {
        shape = extents();
      } else {
        fail<FileError>(context_, "its header has an unknown or repeated key, '{}'", key);
      }
    });
    skip_blanks();
    if (!rest_.empty()) fail_expecting("its end");
    if (!type || !is_fortran_order || !shape) {
      const char* key = !type ? "descr" : !shape ? "shape" : "fortran_order";
      fail<FileError>(context_, "its header lacks the key '{}'", key);
    }
    return {*type, *shape, *is_fortran_order};
  }

 private:
  [[noreturn]] void fail_expecting(std::string_view what) const {
    fail<FileError>(context_, "its header is damaged: expected {} at \"{}\"", what, excerpt(rest_));
  }

  /// Comments too, and the null bytes with which some writers pad.
  void skip_blanks() {
    while (true) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n\f\0"sv), rest_.size()));
      if (!rest_.starts_with('#')) return;
      rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    }
  }

  bool accept(std::string_view token) {
    skip_blanks();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_expecting(fmt::format("'{}'", token));
  }

  template <class Read>
  void for_each_item(std::string_view closer, const Read& read) {
    while (!accept(closer)) {
      read();
      if (!accept(",")) return expect(closer);
    }
  }

  std::string string() {
    if (!accept("u")) accept("b");  // Python 2's prefixes
    const bool is_quoted = rest_.starts_with('\'') || rest_.starts_with('"');
    const std::size_t end = is_quoted ? rest_.find(rest_[0], 1) : std::string_view::npos;
    if (end == std::string_view::npos) fail_expecting("a string");
    std::string text = excerpt(rest_.substr(1, end - 1));  // no key or type is longer
    rest_.remove_prefix(end + 1);
    return text;
  }

  bool boolean() {
    if (accept("True")) return true;
    if (accept("False")) return false;
    fail_expecting("True or False");
  }

  StoredType stored_type() {
    if (accept("[") || accept("(") || accept("{"))
      fail<TypeError>(context_, "it holds a structured type; save each field as its own array");
    return parse_type(context_, string());
  }

  Dims extents() {
    const bool is_list = accept("[");
    if (!is_list) expect("(");
    Dims shape;
    for_each_item(is_list ? "]" : ")", [&] {
      std::int64_t extent = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      if (error != std::errc{} || extent < 0) fail_expecting("an extent from 0 to 2^63 - 1");
      rest_.remove_prefix(end - rest_.data());
      if (!accept("L")) accept("l");  // Python 2's long integers
      shape.push_back(extent);
    });
    return shape;
  }

  std::string_view context_;
  std::string_view rest_;
};

void check_magic(std::string_view context, std::string_view start) {
  if (start.starts_with(magic)) return;
  if (start.empty()) fail<FileError>(context, "it is empty");
  if (start.starts_with("PK\x03\x04") || start.starts_with("PK\x05\x06"))
    fail<FileError>(context, "it is a .npz or zip archive; unzip it, and load a .npy file from it");
  if (start.starts_with("\x1f\x8b"))
    fail<FileError>(context, "it is compressed with gzip; unpack it first");
  fail<FileError>(context, R"(it is not a .npy file: it starts with "{}", not "\x93NUMPY")",
                  excerpt(start));
}

void check_data_size(const InputFile& file, const NpyHeader& header) {
  const std::uint64_t needed = product(header.shape) * header.type.bytes;
  const std::uint64_t present = file.size() - header.data_offset;
  if (present == needed) return;
  // numpy.save can append to an open file, and numpy.load then gives the first array.
  if (present > needed && file.text(header.data_offset + needed, magic.size()) == magic) return;
  fail<FileError>(file.context(), "{}: shape {} takes {} bytes, but {} follow the header",
                  present < needed ? "it is truncated" : "it is longer than its header says",
                  to_string(header.shape), needed, present);
}

}  // namespace

NpyHeader read_header(const InputFile& file) {
  const std::string& context = file.context();
  const std::string start = file.text(0, length_offset + 4);
  check_magic(context, start);
  const auto byte = [&](std::size_t at) -> std::uint64_t {
    if (at >= start.size()) fail<FileError>(context, "it is truncated within its header");
    return static_cast<unsigned char>(start[at]);
  };
  const std::uint64_t major = byte(magic.size());
  const std::uint64_t minor = byte(magic.size() + 1);
  if (major < 1 || major > 3 || minor != 0)
    fail<FileError>(context, "its format is version {}.{}, not 1.0, 2.0 or 3.0", major, minor);

  const std::size_t text_offset = length_offset + (major == 1 ? 2 : 4);
  std::uint64_t length = 0;
  for (std::size_t at = text_offset; at-- > length_offset;) length = length << 8 | byte(at);
  if (length > max_header_bytes) {
    fail<FileError>(context, "its header of {} bytes is over the limit of {}", length,
                    max_header_bytes);
  }
  const std::string text = file.text(text_offset, length);
  if (text.size() < length) fail<FileError>(context, "it is truncated within its header");

  NpyHeader header = DictionaryParser(context, text).parse();
  header.data_offset = text_offset + length;
  check_shape(context, header.shape);
  check_data_size(file, header);
  return header;
}

std::string format_header(DType dtype, const Dims& shape, bool is_fortran_order) {
  std::string text =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}", type_string(dtype),
                  is_fortran_order ? "True" : "False", to_string(shape));
  if (!shape.empty()) {
    const std::int64_t outermost = is_fortran_order ? shape.back() : shape.front();
    text.append(growth_digits - fmt::formatted_size("{}", outermost), ' ');
  }
  // With at most 32 axes, the two bytes that version 1.0 has for the length are always enough.
  text.append(data_alignment - (length_offset + 2 + text.size() + 1) % data_alignment, ' ');
  text += '\n';
  const std::string version_and_length{1, 0, static_cast<char>(text.size() & 0xFF),
                                       static_cast<char>(text.size() >> 8)};
  return std::string(magic) + version_and_length + text;
}

}  // namespace omniarray::detail::io
