// Distances that can stop early, or be skipped. Neither kernel decides a label.
//
// STORED is the type of the points, REAL that of centres and differences, and SUM that in which
// squares are added. EPSILON is REAL's.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Squares are added in this many lanes, as loops that a compiler turns into a few vector registers.
#define LANES 32
// Columns between two looks at the limit.
#define STRETCH 128

SUM squared_difference(STORED coordinate, REAL centre) {
  const SUM delta = (REAL)coordinate - centre;
  return delta * delta;
}

SUM total(const SUM* lanes) {
  SUM half_of[LANES / 4];
#pragma nounroll
  for (int l = 0; l < LANES / 4; ++l) {
    half_of[l] = (lanes[l] + lanes[l + 8]) + (lanes[l + 16] + lanes[l + 24]);
  }
  return ((half_of[0] + half_of[4]) + (half_of[2] + half_of[6])) + ((half_of[1] + half_of[5]) + (half_of[3] + half_of[7]));
}

// The squared distance or, if that is above `limit`, some number between the two.
SUM squared_distance(__global const STORED* point, __global const REAL* centre, long d, SUM limit) {
  SUM lanes[LANES];
  for (long l = 0; l < LANES; ++l) lanes[l] = 0;
  long j = 0;
  for (; j + LANES <= d; j += LANES) {
    for (long l = 0; l < LANES; ++l) lanes[l] += squared_difference(point[j + l], centre[j + l]);
    if (limit < INFINITY && j % STRETCH == STRETCH - LANES) {
      const SUM so_far = total(lanes);
      if (so_far > limit) return so_far;
    }
  }
  for (long l = 0; l < d - j; ++l) lanes[l] += squared_difference(point[j + l], centre[j + l]);
  return total(lanes);
}

// outcomes[c, i] is what closest[i] would become if candidate c were a centre.
__kernel void try_candidates(__global REAL* outcomes, __global const STORED* points,
                             __global const REAL* closest, __global const REAL* candidates, long n,
                             long d, int count) {
  const long i = get_global_id(0);
  const REAL limit = closest[i];
  for (long c = 0; c < count; ++c) {
    const REAL distance = squared_distance(points + i * d, candidates + c * d, d, limit);
    outcomes[c * n + i] = distance < limit ? distance : limit;
  }
}

// Marks each point unless its own centre is certain to be strictly the nearest, however a direct
// distance rounds: `margin` and `tiny` cover the relative and the absolute error, here and there.
//
// upper[i] bounds the distance to the point's own centre. lower[i, g] - travelled[g] bounds that to
// the other centres of group g. `travelled` adds up the group's longest moves, so that a bound which
// still holds is not written.
__kernel void find_doubtful(__global uchar* doubtful, __global REAL* upper, __global REAL* lower,
                            __global const STORED* points, __global const int* labels,
                            __global const REAL* centres, __global const REAL* moves,
                            __global const REAL* travelled, long d, long k, long groups,
                            long group_size, REAL margin, REAL tiny) {
  const long i = get_global_id(0);
  const long own = labels[i];
  __global const STORED* point = points + i * d;
  __global REAL* bounds = lower + i * groups;
  REAL reach = (upper[i] + moves[own]) * (1 + 2 * EPSILON);
  int open = 0;
  for (long g = 0; g < groups; ++g) open |= bounds[g] - travelled[g] <= reach;

  doubtful[i] = 0;
  if (open) {
    reach = sqrt(squared_distance(point, centres + own * d, d, INFINITY)) * (1 + margin) + tiny;
    for (long g = 0; g < groups; ++g) {
      if (bounds[g] - travelled[g] > reach) continue;
      REAL least = INFINITY;
      for (long c = g * group_size; c < min(k, (g + 1) * group_size); ++c) {
        if (c == own) continue;
        const REAL distance = squared_distance(point, centres + c * d, d, INFINITY);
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
