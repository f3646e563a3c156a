/* Describes and calls a C function. It follows the user's source, and these definitions:
     OA_FUNCTION       the function
     oa_declared_N     the type of each parameter
     OA_PARAMETERS(X)  X(N) for each
     OA_ARGUMENTS(X)   the same, with commas between
     oa_names          an array of oa_glue_name */
struct oa_array_descriptor;
struct oa_void {
  char oa_byte;
};

#define OA_SAME(T, U) __builtin_types_compatible_p(T, U)
#define OA_IF __builtin_choose_expr
#define OA_ANY(T) (*(T*)0)
/* Without qualifiers, and with an array turned into a pointer. */
#define OA_DECAYED(T) __typeof__(((void)0, OA_ANY(T)))
#define OA_NOT_VOID(T) __typeof__(*OA_IF(OA_SAME(T, void), (struct oa_void*)0, (T*)0))

/* The classes are those of __builtin_classify_type: 1 is an integer, 5 a pointer, 8 a real. */
#define OA_CLASS(T) __builtin_classify_type(OA_ANY(T))
#define OA_IS_POINTER(T) (OA_CLASS(T) == 5 && OA_SAME(T, OA_DECAYED(T)))

/* clang-format off */
#define OA_KIND(T)                                                                      \
  _Generic(OA_ANY(T),                                                                   \
           struct oa_void: OA_GLUE_VOID, _Bool: OA_GLUE_BOOL, char: OA_GLUE_CHAR,       \
           signed char: OA_GLUE_SIGNED, unsigned char: OA_GLUE_UNSIGNED,                \
           short: OA_GLUE_SIGNED, unsigned short: OA_GLUE_UNSIGNED,                     \
           int: OA_GLUE_SIGNED, unsigned: OA_GLUE_UNSIGNED,                             \
           long: OA_GLUE_SIGNED, unsigned long: OA_GLUE_UNSIGNED,                       \
           long long: OA_GLUE_SIGNED, unsigned long long: OA_GLUE_UNSIGNED,             \
           default: OA_SAME(T, struct oa_array_descriptor) ? OA_GLUE_DESCRIPTOR         \
                    : OA_IS_POINTER(T)                     ? OA_GLUE_POINTER            \
                    : OA_CLASS(T) == 8                     ? OA_GLUE_REAL               \
                    : OA_CLASS(T) == 1                     ? OA_GLUE_OTHER              \
                                                           : OA_GLUE_RECORD)
/* clang-format on */

/* oa_passed_N is what the function receives, and oa_data_N is that or what it points to. */
#define OA_NAME_TYPES(N)                                                         \
  typedef OA_DECAYED(oa_declared_##N) oa_passed_##N;                             \
  typedef __typeof__(*OA_IF(OA_IS_POINTER(oa_passed_##N), OA_ANY(oa_passed_##N), \
                            (oa_passed_##N*)0)) oa_target_##N;                   \
  typedef OA_NOT_VOID(oa_target_##N) oa_data_##N;
OA_PARAMETERS(OA_NAME_TYPES)

#define OA_ANY_ARGUMENT(N) OA_ANY(oa_passed_##N)
typedef __typeof__((OA_FUNCTION)(OA_ARGUMENTS(OA_ANY_ARGUMENT))) oa_returned;
typedef OA_NOT_VOID(oa_returned) oa_result_data;

#define OA_DESCRIBE(N)                                                                         \
  {OA_IS_POINTER(oa_passed_##N) ? OA_GLUE_BY_POINTER : OA_GLUE_BY_VALUE, OA_KIND(oa_data_##N), \
   OA_SAME(oa_target_##N*, const oa_target_##N*), sizeof(oa_data_##N), __alignof__(oa_data_##N)},
static const struct oa_glue_type oa_types[] = {
    {OA_GLUE_BY_VALUE, OA_KIND(oa_result_data), 0, sizeof(oa_result_data), 1},
    OA_PARAMETERS(OA_DESCRIBE)};

/* This gives an inline function a definition that can be called. */
extern __typeof__(OA_FUNCTION) OA_FUNCTION;

static void oa_call(void* const* oa_arguments, void* oa_result, oa_glue_thrown oa_thrown,
                    void* oa_context) {
#define OA_LOAD(N)            \
  oa_passed_##N oa_value_##N; \
  __builtin_memcpy((void*)&oa_value_##N, oa_arguments[N], sizeof oa_value_##N);
#define OA_VALUE(N) oa_value_##N
#define OA_CALL (OA_FUNCTION)(OA_ARGUMENTS(OA_VALUE))
  OA_PARAMETERS(OA_LOAD)
  __auto_type oa_value = OA_IF(OA_SAME(oa_returned, void), (OA_CALL, 0), OA_CALL);
  __builtin_memcpy(oa_result, &oa_value, sizeof oa_value < 8 ? sizeof oa_value : 8);
}

struct oa_glue_watch oa_watch;

__attribute__((visibility("default")))
const struct oa_glue oa_exported = {sizeof oa_types / sizeof *oa_types,
                                    oa_types,
                                    sizeof oa_names / sizeof *oa_names,
                                    oa_names,
                                    oa_call,
                                    &oa_watch};
