/* A stable merge sort of rows. Elements keep their bits, and keys are worked out for comparisons.
 *
 * The first step sorts tiles in local memory: several short rows each, or a piece of a long one.
 * Every later pass doubles the length of the sorted runs, in two steps. One finds how many of the
 * elements before each tile of the result come from the left run, and the other merges the tiles.
 */
/* clang-format off */
#define OA_SORT_TILES 0
#define OA_FIND_CUTS 1
#define OA_MERGE_TILES 2

#define OA_STEP ${step}
#define OA_POSITIONS ${positions}
#define OA_GROUP ${group_size}
#define OA_SHARE ${share}
#define OA_TILE (OA_GROUP * OA_SHARE)
#define OA_UNROLLED _Pragma("unroll")

typedef ${element} oa_element;
typedef ${word} oa_word; /* an element in registers and local memory */

typedef struct {
  oa_i64 first_group; /* of this launch */
  oa_i64 rows, length;
  oa_i64 tiles;     /* in a row */
  oa_i64 lane_bits; /* 2^lane_bits threads hold a row's part of a tile */
  oa_i64 run;       /* the length of the runs to merge: a tile's, times a power of two */
  oa_i64 is_final;
  oa_i64 flip, last; /* as in SortKeys */
} oa_arguments;

OA_FN oa_word oa_key(oa_word bits, oa_word flip) {
  const oa_word sign = ${sign}, infinity = ${infinity};
  return (infinity == 0 ? bits : ${real_key}) ^ flip;
}

OA_FN oa_i64 oa_least(oa_i64 a, oa_i64 b) { return a < b ? a : b; }

/* Of the first `rank` elements of a merge, how many come from the left. Ties go to the left. */
#define OA_DEFINE_CUT(name, Pointer, Index)                                                       \
  OA_FN Index name(Pointer left, Index left_size, Index right_size, Index rank, oa_word flip) {   \
    Index low = rank > right_size ? rank - right_size : 0;                                        \
    Index high = rank < left_size ? rank : left_size;                                             \
    while (low < high) {                                                                          \
      const Index middle = (low + high) >> 1;                                                     \
      if (oa_key(left[left_size + rank - 1 - middle], flip) < oa_key(left[middle], flip)) {       \
        high = middle;                                                                            \
      } else {                                                                                    \
        low = middle + 1;                                                                         \
      }                                                                                           \
    }                                                                                             \
    return low;                                                                                   \
  }
OA_DEFINE_CUT(oa_global_cut, OA_GLOBAL const oa_element*, oa_i64)
OA_DEFINE_CUT(oa_local_cut, OA_LOCAL const oa_word*, int)

/* The two adjacent runs that a tile of the result is merged from. */
typedef struct { oa_i64 start, left_size, right_size, rank; } oa_pair;

OA_FN oa_pair oa_find_pair(oa_i64 row, oa_i64 tile, const oa_arguments a) {
  const oa_i64 column = (tile & ~(2 * (a.run / OA_TILE) - 1)) * OA_TILE;
  oa_pair pair;
  pair.start = row * a.length + column;
  pair.left_size = oa_least(a.run, a.length - column);
  pair.right_size = oa_least(a.run, a.length - column - pair.left_size);
  pair.rank = tile * OA_TILE - column;
  return pair;
}

OA_KERNEL(OA_GROUP) void oa_kernel(OA_GLOBAL const oa_element* elements, OA_GLOBAL const oa_u32* places,
                                   OA_GLOBAL oa_element* new_elements, OA_GLOBAL oa_u32* new_places,
                                   OA_GLOBAL oa_i64* positions, OA_GLOBAL oa_i64* cuts,
                                   const oa_arguments a OA_WORKSPACE_PARAMETER) {
  const int thread = (int)OA_THREAD_ID;
  const oa_i64 group = a.first_group + (oa_i64)OA_GROUP_ID;
  const oa_word flip = (oa_word)a.flip;

#if OA_STEP == OA_FIND_CUTS
  const oa_i64 tile = group * OA_GROUP + thread;
  if (tile < a.rows * a.tiles) {
    const oa_pair pair = oa_find_pair(tile / a.tiles, tile % a.tiles, a);
    cuts[tile] = oa_global_cut(elements + pair.start, pair.left_size, pair.right_size, pair.rank, flip);
  }
#else
  /* A merge reads one word ahead. */
  OA_SHARED oa_word words[OA_TILE + 1];
  OA_SHARED oa_u32 origins[OA_POSITIONS ? OA_TILE : 1];
  oa_word own_words[OA_SHARE];
  oa_u32 own_origins[OA_SHARE];

  const int lanes = OA_STEP == OA_SORT_TILES ? 1 << a.lane_bits : OA_GROUP;
  const oa_i64 row_group = group / a.tiles, tile = group - row_group * a.tiles;
  const oa_i64 first_row = row_group * (OA_GROUP / lanes), first_column = tile * OA_TILE;
  const int rows = (int)oa_least(OA_GROUP / lanes, a.rows - first_row);
  const int columns = (int)oa_least(OA_TILE, a.length - first_column);
  const oa_i64 start = first_row * a.length + first_column;

  /* Deals the tile's slots to threads so that their accesses coalesce. A row is padded at its end. */
#define OA_FOR_SLOTS(body)                                                                        \
  OA_UNROLLED for (int n = 0; n < OA_SHARE; ++n) {                                                \
    const int slot = n * OA_GROUP + thread;                                                       \
    const int row = OA_STEP == OA_SORT_TILES ? slot / OA_SHARE >> a.lane_bits : 0;                \
    const int column = slot - row * lanes * OA_SHARE;                                             \
    const bool is_held = row < rows && column < columns;                                          \
    const oa_i64 place = start + (row * columns + column);                                        \
    body                                                                                          \
  }
#define OA_SHARE_OUT                                                                              \
  OA_LOCAL_BARRIER;                                                                               \
  OA_UNROLLED for (int n = 0; n < OA_SHARE; ++n) {                                                \
    words[thread * OA_SHARE + n] = own_words[n];                                                  \
    if (OA_POSITIONS) origins[thread * OA_SHARE + n] = own_origins[n];                            \
  }                                                                                               \
  OA_LOCAL_BARRIER;

#if OA_STEP == OA_SORT_TILES
  OA_FOR_SLOTS(words[slot] = is_held ? (oa_word)elements[place] : (oa_word)a.last;)
  OA_LOCAL_BARRIER;
  OA_UNROLLED for (int n = 0; n < OA_SHARE; ++n) {
    own_words[n] = words[thread * OA_SHARE + n];
    own_origins[n] = (oa_u32)first_column + (thread & (lanes - 1)) * OA_SHARE + n;
  }
  /* Exchanges of neighbours keep equal keys in order. */
  OA_UNROLLED for (int round = 0; round < OA_SHARE; ++round) {
    OA_UNROLLED for (int n = round & 1; n + 1 < OA_SHARE; n += 2) {
      const oa_word word = own_words[n], next = own_words[n + 1];
      const oa_u32 origin = own_origins[n], next_origin = own_origins[n + 1];
      const bool swaps = oa_key(next, flip) < oa_key(word, flip);
      own_words[n] = swaps ? next : word;
      own_words[n + 1] = swaps ? word : next;
      own_origins[n] = swaps ? next_origin : origin;
      own_origins[n + 1] = swaps ? origin : next_origin;
    }
  }
  OA_SHARE_OUT
  for (int team = 2; team <= lanes; team *= 2) {
    const int left_size = team / 2 * OA_SHARE;
#else
  const oa_pair pair = oa_find_pair(first_row, tile, a);
  const bool ends_pair = pair.rank + columns == pair.left_size + pair.right_size;
  const oa_i64 cut = cuts[group];
  const int left_size = (int)((ends_pair ? pair.left_size : cuts[group + 1]) - cut);
  const oa_i64 left_start = pair.start + cut;
  const oa_i64 right_start = pair.start + pair.left_size + pair.rank - cut;
  OA_FOR_SLOTS(
    const oa_i64 from = slot < left_size ? left_start + slot : right_start + (slot - left_size);
    words[slot] = is_held ? (oa_word)elements[from] : (oa_word)a.last;
    if (OA_POSITIONS) origins[slot] = is_held ? places[from] : 0;)
  OA_LOCAL_BARRIER;
  {
    const int team = OA_GROUP;
#endif
    /* A team of threads merges two runs, and each takes its share of the result. */
    const int begin = (thread & ~(team - 1)) * OA_SHARE, end = begin + team * OA_SHARE;
    const int middle = begin + left_size, rank = thread * OA_SHARE - begin;
    int left = begin + oa_local_cut(words + begin, left_size, end - middle, rank, flip);
    int right = middle + rank - (left - begin);
    oa_word left_word = words[left], right_word = words[right];
    OA_UNROLLED for (int n = 0; n < OA_SHARE; ++n) {
      const bool takes_right =
          (left == middle) | ((right < end) & (oa_key(right_word, flip) < oa_key(left_word, flip)));
      const int taken = takes_right ? right : left;
      own_words[n] = takes_right ? right_word : left_word;
      if (OA_POSITIONS) own_origins[n] = origins[taken];
      const oa_word next = words[taken + 1];
      left_word = takes_right ? left_word : next;
      right_word = takes_right ? next : right_word;
      left += takes_right ? 0 : 1;
      right += takes_right ? 1 : 0;
    }
    OA_SHARE_OUT
  }

  OA_FOR_SLOTS(
    if (is_held && OA_POSITIONS && a.is_final) {
      positions[place] = origins[slot];
    } else if (is_held) {
      new_elements[place] = (oa_element)words[slot];
      if (OA_POSITIONS) new_places[place] = origins[slot];
    })
#endif
}
