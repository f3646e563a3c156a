/* Reductions and scans with a user's combiner: what the primitives are to the built-in ones. */
/* clang-format off */

#define OA_INLINE __attribute__((always_inline))
#define EACH_WORD _Pragma("GCC unroll 8") for (int w = 0; w < words; ++w)
typedef OA_USER_TOTAL oa_total;

template <bool, class A, class B> struct Choice { typedef A Type; };
template <class A, class B> struct Choice<false, A, B> { typedef B Type; };

/* A small total is kept as planes, one for each of its words, since a struct in memory would stop a
 * loop from being vectorised. */
constexpr bool is_planar = sizeof(oa_total) <= 32 && (alignof(oa_total) == 4 || alignof(oa_total) == 8);
typedef Choice<is_planar && (__is_class(oa_total) || __is_union(oa_total)),
               Choice<alignof(oa_total) == 8, oa_u64, oa_u32>::Type, oa_total>::Type Word;
constexpr int words = sizeof(oa_total) / sizeof(Word);

template <int Count>
struct Planes {
  struct Lane {
    OA_INLINE operator oa_total() const {
      oa_total total;
      EACH_WORD __builtin_memcpy((Word*)&total + w, &planes.of[w][l], sizeof(Word));
      return total;
    }
    OA_INLINE void operator=(const oa_total total) const {
      EACH_WORD __builtin_memcpy(&planes.of[w][l], (const Word*)&total + w, sizeof(Word));
    }
    OA_INLINE void operator=(const Lane& other) const { *this = oa_total(other); }
    Planes& planes;
    oa_long l;
  };
  OA_INLINE Lane operator[](oa_long l) { return {*this, l}; }

  alignas(64) alignas(Word) Word of[words][Count];
};

/* If g++ knew the first lane of the totals, it could move each load into the iteration before, and
 * then fail to vectorise the loop. */
#define FORGET(totals) asm volatile("" : "+m"(totals));

/* Combines each value with the one after it, then the results likewise, so order is kept. */
template <int Count, class Values>
OA_FN oa_total tree_in_order(Values& values) {
  if constexpr (Count == 1) {
    return values[0];
  } else {
    Planes<Count / 2> pairs;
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

#if defined(__AVX512F__)
constexpr int vector_bytes = 64;
#elif defined(__AVX2__)
constexpr int vector_bytes = 32;
#else
constexpr int vector_bytes = 16;
#endif

/* Scans one vector of each plane in place, in a logarithmic number of steps. */
template <int Count, int Distance = 1, int... Lane>
OA_FN void scan_vector(Planes<Count>& sums, Planes<Count>& neutrals) {
  if constexpr (sizeof...(Lane) < Count) {
    scan_vector<Count, Distance, Lane..., sizeof...(Lane)>(sums, neutrals);
  } else if constexpr (Distance < Count) {
    typedef typename Choice<(Count > 0), Word, void>::Type Vector __attribute__((vector_size(vector_bytes)));
    Planes<Count> earlier;
    EACH_WORD {
#if defined(__clang__)
      *(Vector*)earlier.of[w] = __builtin_shufflevector(*(Vector*)neutrals.of[w], *(Vector*)sums.of[w],
                                                        (Count + Lane - Distance)...);
#else
      *(Vector*)earlier.of[w] = __builtin_shuffle(*(Vector*)neutrals.of[w], *(Vector*)sums.of[w],
                                                  decltype(Vector() < Vector()){(Count + Lane - Distance)...});
#endif
    }
    _Pragma("GCC unroll 1")
    for (int l = 0; l < Count; ++l) sums[l] = OA_USER_COMBINE(earlier[l], sums[l]);
    scan_vector<Count, 2 * Distance, Lane...>(sums, neutrals);
  }
}

/* The inclusive totals of a block's lanes. Lane -1 is the total before the block, so the exclusive
 * ones lie a lane earlier. */
struct ScanResults {
  enum { margin = 16 };
  OA_INLINE auto operator[](oa_long l) { return planes[margin + l]; }
  Planes<margin + W> planes;
};

/* A scan along the lanes, from and into `total`. That is kept in two parts, so that it is rounded
 * once for many blocks and not once for each element. */
struct LaneScan {
  enum { blocks_in_part = 64 };

  /* The first pass only wants the total. */
  template <class Values>
  OA_INLINE void skip(oa_total& total, Values& values, int n) {
    oa_total block = values[0];
    if (IS_FULL) block = tree_in_order<W>(values);
    else for (int l = 1; l < n; ++l) block = OA_USER_COMBINE(block, values[l]);
    add(total, block);
  }

  template <class Values, bool InVectors = is_planar>
  OA_INLINE void scan(oa_total& total, ScanResults& out, Values& values, int n) {
    oa_total block = OA_USER_NEUTRAL();
    out[-1] = total;
    oa_long first = 0;
    if constexpr (InVectors) {
      constexpr int count = InVectors ? vector_bytes / sizeof(Word) : 1;
      Planes<count> neutrals, sums;
      for (int l = 0; l < count; ++l) neutrals[l] = block;
      for (; first + count <= n; first += count) {
        const oa_total before = OA_USER_COMBINE(total, block);
        _Pragma("GCC unroll 1")
        for (int l = 0; l < count; ++l) sums[l] = values[first + l];
        scan_vector(sums, neutrals);
        _Pragma("GCC unroll 1")
        for (int l = 0; l < count; ++l) out[first + l] = OA_USER_COMBINE(before, sums[l]);
        block = OA_USER_COMBINE(block, sums[count - 1]);
      }
    }
    for (; first < n; ++first) {
      block = OA_USER_COMBINE(block, values[first]);
      out[first] = OA_USER_COMBINE(total, block);
    }
    add(total, block);
  }

  OA_INLINE void add(oa_total& total, const oa_total& block) {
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
