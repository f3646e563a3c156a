// What a custom kernel takes, as read from its source in any language.
#pragma once

#include <cstddef>
#include <cstdint>
#include <omniarray/dtype.hpp>
#include <string>
#include <vector>

namespace omniarray::detail {

/// A type with its typedefs resolved.
struct DataType {
  enum class Kind : std::uint8_t {
    nothing,    ///< void
    number,     ///< an enum too; `half` counts as uint16
    character,  ///< plain `char`, which also takes a uint8 array
    vector,
    record,      ///< a struct, a union or an array
    descriptor,  ///< oa_array_descriptor
  };

  [[nodiscard]] bool is_number() const { return kind == Kind::number || kind == Kind::character; }

  Kind kind = Kind::nothing;
  DType dtype = uint8;    ///< of a number, or of a vector's lanes
  std::size_t bytes = 0;  ///< 0 if only the compiler knows
  std::size_t alignment = 1;
  std::string spelling;          ///< as the user wrote it, without qualifiers
  bool has_three_lanes = false;  ///< whether it is a vector that takes the room of four
};

struct Parameter {
  enum class Passing : std::uint8_t {
    value,
    pointer,    ///< to global or constant memory
    local,      ///< a pointer to local memory
    reference,  ///< a pointer that also takes a plain number, as Fortran's scalars do
  };

  std::string name;
  Passing passing = Passing::value;
  DataType type;  ///< of the value, or of what is pointed to
  /// False only where the source shows that nothing is written through the pointer.
  bool may_write = false;
  /// True only where the source shows a store through it.
  bool does_write = false;
};

struct Signature {
  std::string name;
  std::vector<Parameter> parameters;
  DataType result;
};

}  // namespace omniarray::detail
