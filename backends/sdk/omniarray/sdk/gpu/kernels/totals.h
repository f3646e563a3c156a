/* Running totals. Each kind defines a type NAME, of 16 bytes at most unless it is a user's, and:
 *
 *   NAME_start()               the total of nothing
 *   NAME_merge(one, other)     the total of both
 *   NAME_value(total)
 *   NAME_across(total, ...)    the total of all the lanes of a row; the whole group must call it
 *
 * COMBINE is an expression in `earlier` and `later`.
 */
/* clang-format off */

#define OA_REQUIRE_SIZE(T, bytes) typedef char T##_fits_its_room[sizeof(T) <= bytes ? 1 : -1];

/* The workspace as an array of T. A driver only aligns it for words. */
#define OA_ARRAY_OF(T, workspace)                                                             \
  ((OA_LOCAL T*)(workspace + (__alignof__(T) > 8 ? -(oa_u64)workspace % __alignof__(T) / 8 : 0)))

/* A fixed tree, so the result depends only on the number of lanes. It mixes their order. */
#define OA_ACROSS(NAME)                                                                       \
  OA_FN NAME NAME##_across(NAME total, const oa_place place, OA_LOCAL oa_u64* workspace) {    \
    if (place.lanes == 1) return total;                                                       \
    OA_LOCAL NAME* const mine = OA_ARRAY_OF(NAME, workspace) + OA_THREAD;                    \
    *mine = total;                                                                            \
    OA_BARRIER;                                                                               \
    for (int left = place.lanes; left > 1; left = (left + 1) / 2) {                           \
      if (place.lane < left / 2) {                                                            \
        *mine = NAME##_merge(*mine, mine[(left + 1) / 2 * place.spacing]);                    \
      }                                                                                       \
      OA_BARRIER;                                                                             \
    }                                                                                         \
    total = mine[-place.lane * place.spacing];                                                \
    OA_BARRIER;                                                                               \
    return total;                                                                             \
  }

/* Totals without a position also have NAME_combine(earlier, later) on plain values, and
 * NAME_add(total, value). */
#define OA_VALUE_TOTAL(NAME, T, COMBINE)                                                      \
  OA_FN T NAME##_combine(T earlier, T later) { return COMBINE; }                              \
  OA_FN NAME NAME##_merge(NAME one, NAME other) { return NAME##_add(one, NAME##_value(other)); } \
  OA_ACROSS(NAME)

#define OA_PLAIN_TOTAL(NAME, T, IDENTITY, COMBINE)                                            \
  typedef T NAME;                                                                             \
  OA_FN NAME NAME##_start(void) { return IDENTITY; }                                          \
  OA_FN NAME NAME##_add(NAME earlier, T later) { return COMBINE; }                            \
  OA_FN T NAME##_value(NAME total) { return total; }                                          \
  OA_VALUE_TOTAL(NAME, T, COMBINE)

/* Kahan's sum: its error does not grow with the length, and it needs no float64. Once the sum is
 * not finite, neither is the excess, which would turn an infinity into NaN. */
#define OA_COMPENSATED_TOTAL(NAME, T, IDENTITY, COMBINE)                                      \
  typedef struct __attribute__((aligned(8))) { T sum, excess; } NAME;                         \
  OA_FN NAME NAME##_start(void) {                                                             \
    const NAME total = {IDENTITY, IDENTITY};                                                  \
    return total;                                                                             \
  }                                                                                           \
  OA_FN NAME NAME##_add(NAME total, T value) {                                                \
    const T term = value - total.excess;                                                      \
    const T sum = total.sum + term;                                                           \
    const T excess = (sum - total.sum) - term;                                                \
    total.sum = sum;                                                                          \
    total.excess = OA_MATH(fabs, f32)(excess) < OA_INFINITY ? excess : 0;                     \
    return total;                                                                             \
  }                                                                                           \
  OA_FN T NAME##_value(NAME total) { return total.sum - total.excess; }                       \
  OA_VALUE_TOTAL(NAME, T, COMBINE)

/* Argmin and argmax; here COMBINE says whether the later value takes over. NAME_offer takes
 * candidates in any order. NAME_append is cheaper, for those that come in order after NAME_first. */
#define OA_RANKED_TOTAL(NAME, T, IDENTITY, COMBINE)                                           \
  typedef struct { T best; oa_index position; } NAME;                                         \
  OA_FN oa_b8 NAME##_yields(T earlier, T later) { return COMBINE; }                           \
  OA_FN NAME NAME##_first(void) {                                                             \
    const NAME total = {IDENTITY, 0};                                                         \
    return total;                                                                             \
  }                                                                                           \
  OA_FN NAME NAME##_start(void) {                                                             \
    const NAME total = {IDENTITY, (oa_index)(~(oa_u64)0 >> (65 - 8 * sizeof(oa_index)))};     \
    return total;                                                                             \
  }                                                                                           \
  OA_FN NAME NAME##_take(NAME total, bool wins, T value, oa_index position) {                 \
    total.best = wins ? value : total.best;                                                   \
    total.position = wins ? position : total.position;                                        \
    return total;                                                                             \
  }                                                                                           \
  OA_FN NAME NAME##_append(NAME total, T value, oa_index position) {                          \
    return NAME##_take(total, NAME##_yields(total.best, value), value, position);             \
  }                                                                                           \
  OA_FN NAME NAME##_offer(NAME total, T value, oa_index position) {                           \
    const bool wins = NAME##_yields(total.best, value) |                                      \
                      ((position < total.position) & !NAME##_yields(value, total.best));      \
    return NAME##_take(total, wins, value, position);                                         \
  }                                                                                           \
  OA_FN NAME NAME##_merge(NAME one, NAME other) {                                             \
    return NAME##_offer(one, other.best, other.position);                                     \
  }                                                                                           \
  OA_FN T NAME##_value(NAME total) { return total.best; }                                     \
  OA_ACROSS(NAME)

