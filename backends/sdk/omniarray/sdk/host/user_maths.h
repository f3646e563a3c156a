/* OA_CL_MATH for the host: the plugin's own maths functions, which give the same bits at every
 * vector width, or else the C library's. */
/* clang-format off */

#define OA_SECOND_OF(first, second, ...) second
#define OA_SECOND(...) OA_SECOND_OF(__VA_ARGS__)
#define OA_FROM_C_f32(name) __builtin_##name##f
#define OA_FROM_C_f64(name) __builtin_##name
/* For a function of the library, the plugin defines OA_HAS_name as a comma and a name. */
#define OA_CL_MATH(name, S) OA_SECOND(OA_HAS_##name##_##S, OA_FROM_C_##S(name), )

#define OA_HIDDEN __attribute__((visibility("hidden")))
#define OA_PARAMETERS_1(T) T a
#define OA_PARAMETERS_2(T) T a, T b

/* `forms` is the function's LibraryForms, which the plugin fills in once the code is loaded. Until
 * then, while constants are initialised, the C library stands in. */
struct oa_forms { void (*of[4])(); };

#if defined(__x86_64__) && !defined(__clang__)

/* g++ vectorises a call by calling the names that the x86-64 vector ABI gives its forms. Under an
 * `if`, it only does so for a function of the C library, so that is what is declared. Its arguments
 * pass through a 1 that the compiler cannot see, or it would fold constants by its own rounding, and
 * turn a sine and a cosine into one scalar call. */
#define OA_JUMP(label, row, form) \
  ".hidden " label "\n" label ": jmp *oa_library+32*(" #row ")+8*" #form "(%rip)\n"
#define OA_VECTOR_FORMS(c_name, row, v, l16, l32, l64)                             \
  asm(".pushsection .text\n" OA_JUMP("oa_" #c_name, row, 0)                        \
      OA_JUMP("_ZGVbN" #l16 v "_oa_" #c_name, row, 1)                              \
      OA_JUMP("_ZGVcN" #l32 v "_oa_" #c_name, row, 2)                              \
      OA_JUMP("_ZGVdN" #l32 v "_oa_" #c_name, row, 2)                              \
      OA_JUMP("_ZGVeN" #l64 v "_oa_" #c_name, row, 3) ".popsection\n"              \
      ".pushsection .data.oa_library\n.org 32*(" #row ")\n.quad " #c_name ", 0, 0, 0\n.popsection");
#define OA_FORMS_float(c_name, row, v) OA_VECTOR_FORMS(c_name, row, v, 4, 8, 16)
#define OA_FORMS_double(c_name, row, v) OA_VECTOR_FORMS(c_name, row, v, 2, 4, 8)
#define OA_SHAPE_1 "v"
#define OA_SHAPE_2 "vv"
#define OA_ARGUMENTS_1(one) a * one
#define OA_ARGUMENTS_2(one) a * one, b * one
#define OA_LIBRARY_FUNCTION(c_name, T, arity, row)                                          \
  OA_FORMS_##T(c_name, row, OA_SHAPE_##arity)                                               \
  extern "C" T c_name(OA_PARAMETERS_##arity(T)) noexcept asm("oa_" #c_name)                 \
      __attribute__((const, simd("notinbranch")));                                          \
  extern OA_HIDDEN const T oa_one_for_##c_name asm("oa_one_" #T "_" #c_name);               \
  asm(".pushsection .rodata\n.balign 8\noa_one_" #T "_" #c_name ": ." #T " 1\n.popsection"); \
  static inline __attribute__((always_inline)) T oa_call_##c_name(OA_PARAMETERS_##arity(T)) { \
    return c_name(OA_ARGUMENTS_##arity(oa_one_for_##c_name));                               \
  }

asm(".pushsection .data.oa_library, \"aw\"\n.balign 8\noa_library:\n.popsection");
extern "C" OA_HIDDEN oa_forms oa_library[];
#define OA_END_LIBRARY(rows) \
  asm(".pushsection .data.oa_library\n.org 32*" #rows "\n.popsection");

#else

#define OA_ARGUMENTS_1 a
#define OA_ARGUMENTS_2 a, b
#define OA_LIBRARY_FUNCTION(c_name, T, arity, row)                                      \
  extern "C" T c_name(OA_PARAMETERS_##arity(T)) noexcept;                               \
  static inline T oa_call_##c_name(OA_PARAMETERS_##arity(T)) {                          \
    const auto function = (T(*)(OA_PARAMETERS_##arity(T)))oa_library[row].of[0];        \
    return (function ? function : c_name)(OA_ARGUMENTS_##arity);                        \
  }

extern OA_HIDDEN oa_forms oa_library[];
#define OA_END_LIBRARY(rows) oa_forms oa_library[rows];

#endif

$functions

/* What the plugin loads. The text that follows defines the entry points. */
struct oa_module {
  oa_forms* library;
  void (*entries[2])();
};
