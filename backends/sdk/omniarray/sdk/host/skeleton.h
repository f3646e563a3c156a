/* A generated host kernel. The generator fills the holes that are written as $name. */
/* clang-format off */
$user
$task

typedef __UINT8_TYPE__ oa_b8;
typedef __INT8_TYPE__ oa_i8;
typedef __INT16_TYPE__ oa_i16;
typedef __INT32_TYPE__ oa_i32;
typedef __INT64_TYPE__ oa_i64;
typedef __UINT8_TYPE__ oa_u8;
typedef __UINT16_TYPE__ oa_u16;
typedef __UINT32_TYPE__ oa_u32;
typedef __UINT64_TYPE__ oa_u64;
typedef float oa_f32;
typedef double oa_f64;

#define OA_FN static inline __attribute__((always_inline))
#define OA_MATH(name, suffix) OA_MATH_##suffix(name)
#define OA_MATH_f32(name) __builtin_##name##f
#define OA_MATH_f64(name) __builtin_##name
#define OA_IF_F64(code) code
#define OA_INFINITY __builtin_inf()

$bodies

/* A block always computes W lanes, so that its loops have no remainder. Of these, n are real. */
enum { W = $width };
typedef $position_type oa_position;

#if defined(__clang__)
#define UNROLL_VECTORS
#define EACH_LANE _Pragma("clang loop vectorize(assume_safety)") for (int l = 0; l < W; ++l)
#else
/* Unrolling the vector loop is what lets totals live in registers. */
#define UNROLL_VECTORS _Pragma("GCC unroll $unroll")
#define EACH_LANE _Pragma("GCC ivdep") UNROLL_VECTORS for (int l = 0; l < W; ++l)
#endif
#define LANES(type, name) alignas(64) type name[W]
#define IS_FULL __builtin_expect(n == W, 1)

template <class T>
OA_FN T scalar(const oa_task* t, int index) {
  T value;
  __builtin_memcpy(&value, t->scalars + index, sizeof value);
  return value;
}

/* A lane loop that adds to totals along the lanes. Only the last block has lanes to leave out. */
#define EACH_REAL_LANE(...)                                           \
  if (IS_FULL) EACH_LANE { const bool is_real = true; __VA_ARGS__ }   \
  else EACH_LANE { const bool is_real = l < n; __VA_ARGS__ }

/* Contiguous lanes are read in place. Their tail makes no call, which would push totals to memory. */
template <class T>
OA_FN const T* read(T* staged, const T* source, int n) {
  if (IS_FULL) return source;
  const T last = source[n - 1];
  /* Not EACH_LANE, whose promise of safety could let a compiler read past the end. */
  for (int l = 0; l < W; ++l) staged[l] = l < n ? source[l] : last;
  return staged;
}

template <class T>
OA_FN const T* read(T* staged, const T* source, int n, const oa_primitives& p, oa_long stride) {
  p.gather(staged, source, stride, n, W);
  return staged;
}

/* Asks for the block that comes a page's worth of blocks later, each `step` elements after the last.
 * The processor's own prefetcher stops at the end of a page. */
template <class T>
OA_FN void prefetch(const T* source, oa_long step) {
  const T* const later = source + step * (oa_long)(4096 / (W * sizeof(T)));
  _Pragma("GCC unroll 8")
  for (unsigned byte = 0; byte < W * sizeof(T); byte += 64) {
    __builtin_prefetch((const char*)later + byte);
  }
}

template <class T>
OA_FN T* begin_write(const oa_task* t, T* staged, T* target, oa_long stride, int n) {
  return stride == 1 && IS_FULL && !t->streams ? target : staged;
}

template <class T>
OA_FN void end_write(const oa_task* t, const oa_primitives& p, const T* lanes, T* target,
                     oa_long stride, int n) {
  if (lanes == target) return;
  if (stride == 1 && t->streams) p.stream(target, lanes, n);
  else p.scatter(target, stride, lanes, n);
}

/* Totals stay in registers only if their address is never taken, so these work on copies. */
#define FOLD(p, total, position)                                      \
  {                                                                   \
    LANES(__typeof__(total[0]), totals);                              \
    LANES(oa_long, positions);                                        \
    EACH_LANE totals[l] = total[l], positions[l] = position[l];       \
    p.fold(totals, positions, W);                                     \
    total[0] = totals[0], position[0] = positions[0];                 \
  }
#define SAVE(kept, lanes, first, step, count)                         \
  {                                                                   \
    LANES(__typeof__((kept)[0]), copy);                               \
    EACH_LANE copy[l] = lanes;                                        \
    for (int l = 0; l < count; ++l) (kept)[first + l * step] = copy[l]; \
  }
#define RESTORE(kept, lanes, first, step, count)                      \
  {                                                                   \
    LANES(__typeof__((kept)[0]), copy);                               \
    EACH_LANE copy[l] = lanes;                                        \
    for (int l = 0; l < count; ++l) copy[l] = (kept)[first + l * step]; \
    EACH_LANE lanes = copy[l];                                        \
  }

$calls

extern "C" void oa_kernel(const oa_task* __restrict t) {
  const oa_primitives* const p = t->primitives;
$body
}
