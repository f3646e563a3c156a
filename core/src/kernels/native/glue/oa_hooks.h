/* The functions that -fsanitize=kernel-address calls before each access, and those that the linker
   puts in place of memcpy, memmove and memset. This is both C and C++. */
#include "oa_glue.h"

#define OA_UNCHECKED __attribute__((no_sanitize_address))
#define OA_DEFINE(oa_type, oa_name, ...)              \
  oa_type oa##oa_name(__VA_ARGS__) __asm__(#oa_name); \
  OA_UNCHECKED oa_type oa##oa_name(__VA_ARGS__)

extern struct oa_glue_watch oa_watch;

/* Nothing is watched while static objects are made and destroyed. */
OA_UNCHECKED static int oa_check(const void* oa_address, unsigned long oa_bytes) {
  return !oa_watch.oa_context || !oa_bytes ||
         oa_watch.oa_check(oa_watch.oa_context, oa_address, oa_bytes);
}

#define OA_SIZED_HOOK(oa_name, oa_bytes) \
  OA_DEFINE(void, oa_name, const void* oa_address) { oa_check(oa_address, oa_bytes); }
#define OA_HOOKS(oa_access)                                                                        \
  OA_SIZED_HOOK(__asan_##oa_access##1_noabort, 1)                                                  \
  OA_SIZED_HOOK(__asan_##oa_access##2_noabort, 2)                                                  \
  OA_SIZED_HOOK(__asan_##oa_access##4_noabort, 4)                                                  \
  OA_SIZED_HOOK(__asan_##oa_access##8_noabort, 8)                                                  \
  OA_SIZED_HOOK(__asan_##oa_access##16_noabort, 16)                                                \
  OA_DEFINE(void, __asan_##oa_access##N_noabort, const void* oa_address, unsigned long oa_bytes) { \
    oa_check(oa_address, oa_bytes);                                                                \
  }
OA_HOOKS(load)
OA_HOOKS(store)

OA_DEFINE(void, __asan_handle_no_return, void) {}
OA_DEFINE(void, __asan_before_dynamic_init, const char* oa_module) {}
OA_DEFINE(void, __asan_after_dynamic_init, void) {}

void* oa_move(void*, const void*, unsigned long) __asm__("__real_memmove");
void* oa_fill(void*, int, unsigned long) __asm__("__real_memset");

/* These leave out a block that is astray, since it may be larger than what is reserved. */
#define OA_MOVE_HOOK(oa_name)                                                           \
  OA_DEFINE(void*, oa_name, void* oa_to, const void* oa_from, unsigned long oa_bytes) { \
    const int oa_is_inside = oa_check(oa_from, oa_bytes) && oa_check(oa_to, oa_bytes);  \
    return oa_is_inside ? oa_move(oa_to, oa_from, oa_bytes) : oa_to;                    \
  }
#define OA_FILL_HOOK(oa_name)                                                     \
  OA_DEFINE(void*, oa_name, void* oa_to, int oa_byte, unsigned long oa_bytes) {   \
    return oa_check(oa_to, oa_bytes) ? oa_fill(oa_to, oa_byte, oa_bytes) : oa_to; \
  }
OA_MOVE_HOOK(__wrap_memcpy)
OA_MOVE_HOOK(__wrap_memmove)
OA_FILL_HOOK(__wrap_memset)
/* Newer compilers call these instead. */
OA_MOVE_HOOK(__asan_memcpy)
OA_MOVE_HOOK(__asan_memmove)
OA_FILL_HOOK(__asan_memset)
