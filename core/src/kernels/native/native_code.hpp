// A user's function in C, C++ or Fortran, compiled and loaded.
#pragma once

#include <memory>
#include <omniarray/language.hpp>
#include <optional>
#include <span>

#include "kernels/signature.hpp"

namespace omniarray::detail {

struct NativeSource {
  Language language;
  std::string text;
  std::string function;
  std::string options;
  std::string file_name;
};

/// One argument of a call. Memory that arguments share is shared inside the function too.
struct NativeArgument {
  /// The bytes of a value, not aligned; the first element, for a pointer; or the descriptor.
  void* address = nullptr;
  /// The memory that may be reached through a pointer or a descriptor.
  std::byte* low = nullptr;
  std::size_t bytes = 0;
  bool is_written = false;
};

class NativeCode {
 public:
  /// Throws CompileError, or DeviceError with the cure if there is no compiler.
  NativeCode(const NativeSource& source, bool is_checked);
  ~NativeCode();

  [[nodiscard]] const Signature& signature() const;

  /// Any thread may call this. With checks, it throws IndexError after an access out of bounds.
  /// What a C++ function throws arrives as an Error that names the function.
  [[nodiscard]] std::optional<Scalar> call(std::span<const NativeArgument> arguments) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Whether the compiler of C, C++ or Fortran is there.
Support native_support(Language language);

}  // namespace omniarray::detail
