#include "io/words.hpp"

#include <charconv>
#include <cmath>
#include <omniarray/abi/float_mode.hpp>

#include "array/types.hpp"

namespace omniarray::detail::io {
namespace {

using Words = std::vector<std::string>;
using enum std::chars_format;

/// The most digits after the point of an array's element.
constexpr int precision = 8;

/// Takes std::to_chars's arguments. No caller asks for a long run of digits.
template <class... Arguments>
std::string spell(Arguments... arguments) {
  char text[48];
  return {text, std::to_chars(text, std::end(text), arguments...).ptr};
}

void pad_left(Words& words, std::size_t width = 0) {
  for (const std::string& word : words) width = std::max(width, word.size());
  for (std::string& word : words) word.insert(0, width - word.size(), ' ');
}

template <class T>
std::string non_finite_word(T value) {
  return std::isnan(value) ? "nan" : value < 0 ? "-inf" : "inf";
}

/// A number's text around its point: "-1", "25" and "e+07".
struct Digits {
  explicit Digits(std::string_view text) {
    const std::size_t end = std::min(text.find('e'), text.size());
    const std::size_t point = std::min(text.find('.'), end);
    whole = text.substr(0, point);
    if (point < end) fraction = text.substr(point + 1, end - point - 1);
    exponent = text.substr(end);
  }

  std::string whole;
  std::string fraction;
  std::string exponent;
};

/// The fewest digits that identify the value, or else it is rounded to `precision`.
template <class T>
Digits short_digits(T value, std::chars_format format) {
  Digits digits(spell(value, format));
  if (digits.fraction.size() <= precision) return digits;
  digits = Digits(spell(value, format, precision));
  digits.fraction.erase(digits.fraction.find_last_not_of('0') + 1);
  return digits;
}

/// NumPy compares in the array's own type.
template <class T>
std::chars_format common_notation(const std::vector<T>& values) {
  T least = std::numeric_limits<T>::infinity();
  T most = 0;
  for (const T value : values) {
    if (!std::isfinite(value) || value == 0) continue;
    least = std::min(least, std::abs(value));
    most = std::max(most, std::abs(value));
  }
  constexpr T too_large = std::same_as<T, float> ? 1e6 : 1e8;
  return most >= too_large || least < T(1e-4) || most / least > 1000 ? scientific : fixed;
}

std::string with_sign(const std::string& word) { return word.starts_with('-') ? word : '+' + word; }

template <class T>
Words real_words(const std::vector<T>& values, bool shows_plus = false) {
  const abi::DefaultFloatMode mode;
  const std::chars_format format = common_notation(values);
  std::size_t fraction_width = 0;
  for (const T value : values) {
    if (std::isfinite(value))
      fraction_width = std::max(fraction_width, short_digits(value, format).fraction.size());
  }

  const auto digits_of = [&](T value) {
    Digits digits = short_digits(value, format);
    // Scientific notation fills the width with the value's true digits, which may not be zeros.
    if (format == scientific && digits.fraction.size() < fraction_width)
      return Digits(spell(value, format, static_cast<int>(fraction_width)));
    digits.fraction.resize(fraction_width, ' ');
    return digits;
  };
  Words words;
  constexpr std::size_t long_exponent = std::string_view("e+100").size();
  const bool has_long_exponent = std::ranges::any_of(values, [&](T value) {
    return std::isfinite(value) && short_digits(value, format).exponent.size() == long_exponent;
  });
  for (const T value : values) {
    if (!std::isfinite(value)) {
      words.push_back(non_finite_word(value));
      continue;
    }
    Digits digits = digits_of(value);
    if (has_long_exponent && digits.exponent.size() < long_exponent) digits.exponent.insert(2, "0");
    words.push_back(digits.whole + '.' + digits.fraction + digits.exponent);
  }
  if (shows_plus) std::ranges::transform(words, words.begin(), with_sign);
  pad_left(words);
  return words;
}

/// Each part is laid out as an array of its own.
template <class T>
Words complex_words(const std::vector<std::complex<T>>& values) {
  std::vector<T> re;
  std::vector<T> im;
  for (const std::complex<T>& value : values) {
    re.push_back(value.real());
    im.push_back(value.imag());
  }
  Words words = real_words(re);
  Words endings = real_words(im, true);
  for (std::size_t n = 0; n < words.size(); ++n) {
    words[n] += endings[n].insert(endings[n].find_last_not_of(' ') + 1, "j");
  }
  return words;
}

/// `whole_ending` follows a number that needs no point.
template <class T>
std::string real_word(T value, const char* whole_ending = ".0") {
  const abi::DefaultFloatMode mode;
  if (!std::isfinite(value)) return non_finite_word(value);
  const double size = std::abs(value);
  constexpr double too_large = std::same_as<T, float> ? 1e6 : 1e16;
  if (size != 0 && (size < 1e-4 || size >= too_large)) return spell(value, scientific);
  const std::string text = spell(value, fixed);
  return text.find('.') == std::string::npos ? text + whole_ending : text;
}

template <class T>
std::string complex_word(std::complex<T> value) {
  const abi::DefaultFloatMode mode;
  std::string im = real_word(value.imag(), "") + 'j';
  if (value.real() == 0 && !std::signbit(value.real())) return im;
  return '(' + real_word(value.real(), "") + with_sign(im) + ')';
}

/// Reads the bytes as they are, since a cast would need a kernel and, on the device, the type.
Words whole_words(const Array& x) {
  const auto count = static_cast<std::size_t>(x.size());
  std::vector<std::byte> bytes(count * item_size(x.dtype()));
  x.read(bytes);
  std::vector<std::uint64_t> values(count);
  cast_on_host(bytes.data(), x.dtype(), values.data(), uint64, count);
  Words words;
  for (const std::uint64_t value : values) {
    if (x.dtype() == bool_) {
      words.emplace_back(value != 0 ? "True" : "False");
    } else {
      words.push_back(is_signed(x.dtype()) ? spell(static_cast<std::int64_t>(value))
                                           : spell(value));
    }
  }
  return words;
}

}  // namespace

Words aligned_words(const Array& x) {
  if (x.dtype() == float32) return real_words(x.to_vector<float>());
  if (x.dtype() == float64) return real_words(x.to_vector<double>());
  if (x.dtype() == complex64) return complex_words(x.to_vector<std::complex<float>>());
  if (x.dtype() == complex128) return complex_words(x.to_vector<std::complex<double>>());
  Words words = whole_words(x);
  pad_left(words, x.dtype() == bool_ ? std::string_view("False").size() : 0);
  return words;
}

std::string scalar_word(const Array& x) {
  if (x.dtype() == float32) return real_word(x.item<float>());
  if (x.dtype() == float64) return real_word(x.item<double>());
  if (x.dtype() == complex64) return complex_word(x.item<std::complex<float>>());
  if (x.dtype() == complex128) return complex_word(x.item<std::complex<double>>());
  return whole_words(x).front();
}

}  // namespace omniarray::detail::io
