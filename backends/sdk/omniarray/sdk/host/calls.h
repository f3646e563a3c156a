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
typedef decltype(OA_USER_NEUTRAL()) oa_total;

/* Combines each value with the one after it, then the results likewise, so order is kept. */
template <int Count>
OA_FN oa_total tree_in_order(const oa_total* values) {
  if constexpr (Count == 1) {
    return values[0];
  } else {
    alignas(64) oa_total pairs[Count / 2];
    for (int l = 0; l < Count / 2; ++l) pairs[l] = OA_USER_COMBINE(values[2 * l], values[2 * l + 1]);
    return tree_in_order<Count / 2>(pairs);
  }
}

/* Combines the two halves, then those of the result, which needs no shuffles. */
template <int Count>
OA_FN oa_total tree_of_halves(const oa_total* values) {
  if constexpr (Count == 1) {
    return values[0];
  } else {
    alignas(64) oa_total halves[Count / 2];
    for (int l = 0; l < Count / 2; ++l) halves[l] = OA_USER_COMBINE(values[l], values[l + Count / 2]);
    return tree_of_halves<Count / 2>(halves);
  }
}

/* Totals stay in registers only if their address is never taken, so these work on copies. */
#define FOLD_USER(total)                                              \
  {                                                                   \
    LANES(oa_total, copy);                                            \
    EACH_LANE copy[l] = total[l];                                     \
    total[0] = tree_of_halves<W>(copy);                               \
  }

/* The totals of a long reduction, in levels like the digits of a counter. No total takes in more than
 * a short run, so a float sum stays accurate though it cannot be widened. */
struct Cascade {
  enum { run = 64, radix = 32, levels = 4 };

  __attribute__((noinline, flatten)) void push(const oa_total* totals) {
    for (int level = 0; level < levels; totals = kept[level++]) {
      oa_total* const into = kept[level];
      if (counts[level]++ == 0) for (int l = 0; l < W; ++l) into[l] = totals[l];
      else for (int l = 0; l < W; ++l) into[l] = OA_USER_COMBINE(into[l], totals[l]);
      if (counts[level] < radix || level == levels - 1) return;
      counts[level] = 0;
    }
  }

  __attribute__((noinline, flatten)) void drain(oa_total* totals) const {
    for (int level = 0; level < levels; ++level) {
      if (counts[level] == 0) continue;
      for (int l = 0; l < W; ++l) totals[l] = OA_USER_COMBINE(kept[level][l], totals[l]);
    }
  }

  alignas(64) oa_total kept[levels][W];
  oa_long counts[levels] = {};
};

#define CASCADE_STEP(cascade, steps, total)                           \
  if (__builtin_expect(++steps % Cascade::run == 0, 0)) {             \
    LANES(oa_total, copy);                                            \
    const oa_total neutral = OA_USER_NEUTRAL();                       \
    EACH_LANE copy[l] = total[l], total[l] = neutral;                 \
    cascade.push(copy);                                               \
  }
#define CASCADE_END(cascade, total)                                   \
  {                                                                   \
    LANES(oa_total, copy);                                            \
    EACH_LANE copy[l] = total[l];                                     \
    cascade.drain(copy);                                              \
    EACH_LANE total[l] = copy[l];                                     \
  }

/* A scan along the lanes, from and into `total`. That is kept in two parts, so that it is rounded
 * once for many blocks and not once for each element. */
struct LaneScan {
  enum { run = 8, blocks_in_part = 64 };

  /* The first pass only wants the total. */
  __attribute__((always_inline)) void skip(oa_total& total, const oa_total* values, int n) {
    oa_total block = values[0];
    if (IS_FULL) block = tree_in_order<W>(values);
    else for (int l = 1; l < n; ++l) block = OA_USER_COMBINE(block, values[l]);
    add(total, block);
  }

  /* Runs are scanned on their own, so that the processor overlaps them, and only then joined. */
  template <bool IsExclusive>
  __attribute__((always_inline)) void scan(oa_total& total, oa_total* __restrict out,
                                           const oa_total* values, int n) {
    oa_total block = OA_USER_NEUTRAL();
    const auto scan_run = [&](int first, int count) __attribute__((always_inline)) {
      const oa_total before = OA_USER_COMBINE(total, block);
      oa_total sum = values[first];
      out[first] = IsExclusive ? before : OA_USER_COMBINE(before, sum);
      _Pragma("GCC unroll 8")
      for (int l = 1; l < count; ++l) {
        const oa_total next = OA_USER_COMBINE(sum, values[first + l]);
        out[first + l] = OA_USER_COMBINE(before, IsExclusive ? sum : next);
        sum = next;
      }
      block = OA_USER_COMBINE(block, sum);
    };
    int first = 0;
    for (; first + run <= n; first += run) scan_run(first, run);
    for (; first < n; ++first) scan_run(first, 1);
    add(total, block);
  }

  __attribute__((always_inline)) void add(oa_total& total, const oa_total& block) {
    if (blocks++ % blocks_in_part == 0) earlier = total, recent = block;
    else recent = OA_USER_COMBINE(recent, block);
    total = OA_USER_COMBINE(earlier, recent);
  }

  oa_total earlier, recent;
  unsigned blocks = 0;
};

/* As the primitive `merge`. The others are the earlier totals. */
static __attribute__((flatten)) void merge_totals(void* into, oa_long*, const void* from,
                                                  const oa_long*, oa_long n) {
  oa_total* const totals = (oa_total*)into;
  for (oa_long l = 0; l < n; ++l) totals[l] = OA_USER_COMBINE(((const oa_total*)from)[l], totals[l]);
}
#else
static constexpr void (*merge_totals)() = nullptr;
#endif

extern "C" __attribute__((flatten)) void oa_kernel(const oa_task* __restrict t);
extern "C" const oa_module oa_exports{oa_library, {(void (*)())oa_kernel, (void (*)())merge_totals}};
