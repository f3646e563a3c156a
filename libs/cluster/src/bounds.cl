// Distances that can stop early, or be skipped. Neither kernel decides a label.
//
// A point is COLUMNS of STORED. Centres and distances are REAL, whose epsilon is EPSILON, and WIDE is
// the device's widest type. `margin` and `tiny` cover the relative and the absolute error in comparing
// two distances, whether they are computed here or by array code.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Compilers turn the loops over lanes into a few vector registers.
#define LANES 32
#define COLUMNS_BETWEEN_LOOKS 128

// Defines a function that gives the squared distance, added up in the type Sum; or, if that is above
// `limit`, some number between the two.
#define SQUARED_DISTANCE(name, Sum)                                                               \
  Sum name##_total(const Sum* lanes) {                                                            \
    Sum eight[8];                                                                                 \
    _Pragma("nounroll") for (int l = 0; l < 8; ++l) {                                             \
      eight[l] = (lanes[l] + lanes[l + 8]) + (lanes[l + 16] + lanes[l + 24]);                     \
    }                                                                                             \
    return ((eight[0] + eight[4]) + (eight[2] + eight[6])) +                                      \
           ((eight[1] + eight[5]) + (eight[3] + eight[7]));                                       \
  }                                                                                               \
  Sum name##_term(STORED coordinate, REAL centre) {                                               \
    const Sum delta = (REAL)coordinate - centre;                                                  \
    return delta * delta;                                                                         \
  }                                                                                               \
  Sum name(__global const STORED* point, __global const REAL* centre, Sum limit) {                \
    Sum lanes[LANES];                                                                             \
    for (long l = 0; l < LANES; ++l) lanes[l] = 0;                                                \
    long j = 0;                                                                                   \
    for (; j + LANES <= COLUMNS; j += LANES) {                                                    \
      for (long l = 0; l < LANES; ++l) lanes[l] += name##_term(point[j + l], centre[j + l]);      \
      if (limit < INFINITY && (j + LANES) % COLUMNS_BETWEEN_LOOKS == 0) {                         \
        const Sum so_far = name##_total(lanes);                                                   \
        if (so_far > limit) return so_far;                                                        \
      }                                                                                           \
    }                                                                                             \
    for (long l = 0; l < COLUMNS - j; ++l) lanes[l] += name##_term(point[j + l], centre[j + l]);  \
    return name##_total(lanes);                                                                   \
  }

SQUARED_DISTANCE(squared_distance, REAL)
SQUARED_DISTANCE(wide_squared_distance, WIDE)

// outcomes[c, i] is what closest[i], the squared distance to the centre owners[i], would become if
// candidate c were a centre. gaps[o, c] is the squared distance from centre o to that candidate.
__kernel void try_candidates(__global REAL* outcomes, __global const STORED* points,
                             __global const REAL* closest, __global const int* owners,
                             __global const REAL* candidates, __global const REAL* gaps, long n,
                             long count, REAL margin, REAL tiny) {
  const long i = get_global_id(0);
  if (i >= n) return;
  __global const STORED* point = points + i * COLUMNS;
  const REAL limit = closest[i] * (1 + 2 * margin) + tiny * tiny;
  long fetched = i + 1 < n ? 0 : COLUMNS;
  for (long c = 0; c < count; ++c) {
    REAL distance = INFINITY;
    // A candidate that is twice as far from the owner as the point is cannot be nearer to it.
    if (gaps[owners[i] * count + c] / 4 <= limit) {
      // Sums that stop early throw the hardware's own prefetching off the next point.
      if (fetched < COLUMNS / 2) prefetch(point + COLUMNS + fetched, COLUMNS / 4);
      fetched += COLUMNS / 4;
      distance = squared_distance(point, candidates + c * COLUMNS, limit);
      if (sizeof(WIDE) > sizeof(REAL) && distance <= limit) {
        distance = wide_squared_distance(point, candidates + c * COLUMNS, INFINITY);
      }
    }
    outcomes[c * n + i] = distance < closest[i] ? distance : closest[i];
  }
}

// Marks each point unless its own centre is certain to be strictly the nearest, however a direct
// distance rounds.
//
// upper[i] bounds the distance to the point's own centre. lower[i, g] - travelled[g] bounds that to
// the other centres of group g. `travelled` adds up the group's longest moves, so that a bound which
// still holds is not written.
__kernel void find_doubtful(__global uchar* doubtful, __global REAL* upper, __global REAL* lower,
                            __global const STORED* points, __global const int* labels,
                            __global const REAL* centres, __global const REAL* moves,
                            __global const REAL* travelled, long n, long k, long groups,
                            long group_size, REAL margin, REAL tiny) {
  const long i = get_global_id(0);
  if (i >= n) return;
  const long own = labels[i];
  __global const STORED* point = points + i * COLUMNS;
  __global REAL* bounds = lower + i * groups;
  REAL reach = (upper[i] + moves[own]) * (1 + 2 * EPSILON);
  int open = 0;
  for (long g = 0; g < groups; ++g) open |= bounds[g] - travelled[g] <= reach;

  doubtful[i] = 0;
  if (open) {
    reach = sqrt(squared_distance(point, centres + own * COLUMNS, INFINITY)) * (1 + margin) + tiny;
    for (long g = 0; g < groups; ++g) {
      if (bounds[g] - travelled[g] > reach) continue;
      REAL least = INFINITY;
      for (long c = g * group_size; c < min(k, (g + 1) * group_size); ++c) {
        if (c == own) continue;
        const REAL distance = squared_distance(point, centres + c * COLUMNS, INFINITY);
        least = distance < least ? distance : least;
      }
      const REAL bound = sqrt(least) * (1 - margin) - tiny;
      bounds[g] = (bound + travelled[g]) * (1 - 2 * EPSILON);
      if (bound > reach) continue;
      // The label may change, which voids the two bounds that depend on it.
      doubtful[i] = 1;
      bounds[own / group_size] = 0;
      reach = INFINITY;
      break;
    }
  }
  upper[i] = reach;
}
