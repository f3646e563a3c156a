/* What every kernel starts with. The files in this folder are in the subset that CUDA C and OpenCL
 * C share, with holes as skeleton.hpp describes. Beside what bodies.h asks for, a dialect defines:
 *
 *   OA_KERNEL(size)                     the qualifiers of a kernel with groups of that size
 *   OA_GLOBAL, OA_LOCAL, OA_SHARED      address spaces of pointers; the declaration of a local
 * array OA_WORKSPACE_PARAMETER, _DECLARATION   between them, `workspace`: the launch's local words
 *   OA_THREAD_ID, OA_GROUP_ID, OA_LOCAL_BARRIER
 *   OA_PACK(S, n), OA_LANE(pack, hex digit), OA_LOAD(S, n, from), OA_STORE(S, n, to, pack)
 *   OA_FMA(S, a, b, c), OA_MULTIPLY_HIGH_u32(a, b), OA_MULTIPLY_HIGH_u64(a, b), OA_INFINITY
 *   OA_TO_BITS_<S>(x), OA_FROM_BITS_<S>(word)   for the float types
 *   OA_ATOMIC_ADD(u64 pointer, n), OA_ATOMIC_MAX(i32 or u32 pointer, n)
 */
/* clang-format off */
#define OA_GROUP ${group_size}
#define OA_TILE ${tile_size}
#define OA_UNROLLED _Pragma("unroll")
#define OA_ROLLED _Pragma("unroll 1")

#if OA_GROUP == 1
#define OA_THREAD 0
#define OA_BARRIER
#else
#define OA_THREAD ((int)OA_THREAD_ID)
#define OA_BARRIER OA_LOCAL_BARRIER
#endif

typedef ${index} oa_index;
enum { ${phases} };
${arguments}

#define OA_ENTRY_POINT \
  OA_KERNEL(OA_GROUP) void oa_kernel(${slots}OA_GLOBAL oa_u64* scratch, \
                                     const oa_arguments a OA_WORKSPACE_PARAMETER)

OA_FN oa_index oa_least(oa_index a, oa_index b) { return a < b ? a : b; }

/* n / divisor. In 32 bits it is a multiplication, by a number that the host worked out. */
OA_FN oa_index oa_quotient(oa_index n, oa_index divisor, oa_i64 divider) {
  if (sizeof(oa_index) == 8) return n / divisor;
  return (oa_index)((OA_MULTIPLY_HIGH_u32((oa_u32)n, (oa_u32)divider) + (oa_u32)n) >> (divider >> 32));
}

/* The geometry of an AxisTile (tile.hpp): where tile `number` starts, and its nth position. */
OA_FN oa_index oa_origin(oa_index number, int width, int repeats, int spacing) {
  const oa_index within = number & (spacing - 1);
  return ((number - within) * repeats + within) * width;
}
OA_FN int oa_offset(int n, int width, int spacing) { return n / width * width * spacing + n % width; }

OA_FN oa_i64 oa_check_index(oa_i64 index, oa_i64 bound, OA_GLOBAL oa_i64* error) {
  const oa_u64 wrapped = (oa_u64)index + (oa_u64)(index < 0 ? bound : 0);
  if (wrapped < (oa_u64)bound) return (oa_i64)wrapped;
  *error = index;
  return 0;
}

/* A thread's part in a Layout (plan.hpp): a group has `members` rows, with `lanes` threads each. */
typedef struct {
  int lane, lanes;
  int spacing;        /* from one lane's thread to the next's */
  oa_index first_row; /* in the group's first turn */
  oa_index split;     /* which share of the row */
} oa_place;

OA_FN oa_place oa_find_place(const oa_arguments a) {
  const int members = (int)a.members;
  oa_place place;
  place.lanes = OA_GROUP == 1 ? 1 : (int)a.lanes;
  place.spacing = a.lanes_fastest ? 1 : members;
  const int across = a.lanes_fastest ? place.lanes : members;
  const int slow = OA_THREAD / across, fast = OA_THREAD - slow * across;
  place.lane = a.lanes_fastest ? fast : slow;
  const oa_u32 split = (oa_u32)OA_GROUP_ID / (oa_u32)a.row_groups;
  const oa_index row_group = (oa_u32)OA_GROUP_ID - split * (oa_u32)a.row_groups;
  place.split = split;
  place.first_row = row_group * (oa_index)a.turns * members + (a.lanes_fastest ? slow : fast);
  return place;
}
