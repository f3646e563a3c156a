/* What a generated kernel needs besides, if its program calls a user's functions. */
/* clang-format off */

/* Only real lanes run, and nothing promises that they are independent: they share the memory of a
 * user's private array. A full block has a loop of its own, without a remainder. */
#define EACH_CALLED_LANE(...)                                         \
  if (IS_FULL) {                                                      \
    UNROLL_VECTORS for (int l = 0; l < W; ++l) { __VA_ARGS__ }        \
  } else {                                                            \
    for (int l = 0; l < n; ++l) { __VA_ARGS__ }                       \
  }

#if $has_user_total
$totals
#else
static constexpr void (*merge_totals)() = nullptr;
#endif

extern "C" __attribute__((flatten)) void oa_kernel(const oa_task* __restrict t);
extern "C" const oa_module oa_exports{oa_library, {(void (*)())oa_kernel, (void (*)())merge_totals}};
