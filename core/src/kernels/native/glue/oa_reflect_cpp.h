// Describes and calls a C++ function. It follows the user's source, and these definitions:
//   OA_FUNCTION  the function
//   oa_names     an array of oa_glue_name
#if __cplusplus < 201703L
#error "a native function needs C++17 or later"
#endif

#include <exception>
#include <type_traits>
#include <utility>

struct oa_array_descriptor;

namespace oa_reflection {

template <class oa_T, class = void>
constexpr unsigned long oa_size = 0;
template <class oa_T>
constexpr unsigned long
    oa_size<oa_T, std::enable_if_t<std::is_object_v<oa_T>, std::void_t<decltype(sizeof(oa_T))>>> =
        sizeof(oa_T);

template <class oa_T>
constexpr int oa_kind() {
  if constexpr (std::is_void_v<oa_T>) {
    return OA_GLUE_VOID;
  } else if constexpr (std::is_same_v<oa_T, ::oa_array_descriptor>) {
    return OA_GLUE_DESCRIPTOR;
  } else if constexpr (oa_size<oa_T> == 0) {
    return OA_GLUE_OTHER;
  } else if constexpr (std::is_enum_v<oa_T>) {
    return oa_kind<std::underlying_type_t<oa_T>>();
  } else if constexpr (std::is_integral_v<oa_T>) {
    return std::is_same_v<oa_T, bool>   ? OA_GLUE_BOOL
           : std::is_same_v<oa_T, char> ? OA_GLUE_CHAR
           : std::is_signed_v<oa_T>     ? OA_GLUE_SIGNED
                                        : OA_GLUE_UNSIGNED;
  } else {
    return std::is_floating_point_v<oa_T>       ? OA_GLUE_REAL
           : std::is_scalar_v<oa_T>             ? OA_GLUE_POINTER
           : std::is_trivially_copyable_v<oa_T> ? OA_GLUE_RECORD
                                                : OA_GLUE_OTHER;
  }
}

template <class oa_T>
constexpr oa_glue_type oa_type(int oa_passing) {
  oa_glue_type oa_result{oa_passing, oa_kind<std::remove_cv_t<oa_T>>(), std::is_const_v<oa_T>, 1,
                         1};
  if constexpr (oa_size<oa_T> != 0) {
    oa_result.oa_bytes = sizeof(oa_T);
    oa_result.oa_alignment = alignof(oa_T);
  }
  return oa_result;
}

template <class oa_Declared>
struct oa_parameter {
  using oa_T = std::remove_reference_t<oa_Declared>;
  // A reference to const is given a copy, so it takes whatever a value takes.
  static constexpr bool oa_is_reference =
      std::is_array_v<oa_T> || (std::is_lvalue_reference_v<oa_Declared> && !std::is_const_v<oa_T>);
  static constexpr oa_glue_type oa_described =
      oa_is_reference           ? oa_type<oa_T>(OA_GLUE_BY_REFERENCE)
      : std::is_pointer_v<oa_T> ? oa_type<std::remove_pointer_t<oa_T>>(OA_GLUE_BY_POINTER)
                                : oa_type<oa_T>(OA_GLUE_BY_VALUE);

  template <class oa_Value>
  static oa_Value oa_copy(const void* oa_address) {
    struct {
      char oa_each[sizeof(oa_Value)];
    } oa_bytes;
    __builtin_memcpy(&oa_bytes, oa_address, sizeof oa_bytes);
    return __builtin_bit_cast(oa_Value, oa_bytes);
  }

  static decltype(auto) oa_load(const void* oa_address) {
    if constexpr (oa_is_reference) {
      return *oa_copy<oa_T*>(oa_address);
    } else {
      return oa_copy<std::remove_cv_t<oa_T>>(oa_address);
    }
  }
};

template <class oa_Result, class... oa_Each>
struct oa_function {
  static constexpr int oa_count = 1 + sizeof...(oa_Each);
  static constexpr oa_glue_type oa_types[] = {oa_type<oa_Result>(OA_GLUE_BY_VALUE),
                                              oa_parameter<oa_Each>::oa_described...};

  template <std::size_t... oa_index>
  static void oa_invoke(void* const* oa_arguments, void* oa_result,
                        std::index_sequence<oa_index...>) {
    oa_Result (*const oa_target)(oa_Each...) = &OA_FUNCTION;
    if constexpr (std::is_void_v<oa_Result>) {
      oa_target(oa_parameter<oa_Each>::oa_load(oa_arguments[oa_index])...);
    } else {
      const auto& oa_value = oa_target(oa_parameter<oa_Each>::oa_load(oa_arguments[oa_index])...);
      __builtin_memcpy(oa_result, &oa_value, sizeof oa_value < 8 ? sizeof oa_value : 8);
    }
  }

  static void oa_call(void* const* oa_arguments, void* oa_result, oa_glue_thrown oa_thrown,
                      void* oa_context) {
    // The core refuses a function with such a parameter, by name.
    if constexpr (((oa_parameter<oa_Each>::oa_described.oa_kind != OA_GLUE_OTHER) && ...)) {
#ifdef __cpp_exceptions
      try {
        oa_invoke(oa_arguments, oa_result, std::index_sequence_for<oa_Each...>{});
      } catch (const std::exception& oa_error) {
        oa_thrown(oa_context, oa_error.what());
      } catch (const char* oa_message) {
        oa_thrown(oa_context, oa_message);
      } catch (...) {
        oa_thrown(oa_context, "something that is not a std::exception");
      }
#else
      oa_invoke(oa_arguments, oa_result, std::index_sequence_for<oa_Each...>{});
#endif
    }
  }
};

template <class oa_Result, class... oa_Each>
oa_function<oa_Result, oa_Each...> oa_reflect(oa_Result (*)(oa_Each...));
using oa_entry = decltype(oa_reflect(&OA_FUNCTION));

}  // namespace oa_reflection

oa_glue_watch oa_watch;

extern "C" __attribute__((visibility("default")))
const oa_glue oa_exported = {oa_reflection::oa_entry::oa_count, oa_reflection::oa_entry::oa_types,
                             std::extent_v<decltype(oa_names)>, oa_names,
                             oa_reflection::oa_entry::oa_call,  &oa_watch};
