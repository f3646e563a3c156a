// What bounds-checked code calls. The rewrite defines:
//
//   OA_PARAMETERS                                     the most that an entry has
//   OA_REPORT_PARAMETER, _OFFSET, _SIZES and _SINK    words of the report
//   OA_CONSTANT_SINK_BYTES
//   OA_HAS_LOCAL                                      1 if an argument is local memory
//
// `origins` is a mask of the arguments that a pointer may come from. Parameter n has bit n % 63,
// and bit 63 stands for memory that is no argument, which is not checked.

// Each work-item has its own.
typedef struct {
  ulong start[OA_PARAMETERS];
  ulong bytes[OA_PARAMETERS];
  ulong misses;
  ulong all_global;  // as origins
  __global ulong* report;
#if OA_HAS_LOCAL
  __local uchar* local_sink;
#endif
} oa_bounds;

__constant uchar oa_constant_sink[OA_CONSTANT_SINK_BYTES] = {0};

void oa_begin_checks(oa_bounds* checks, __global void* report, ulong all_global) {
  for (int n = 0; n < OA_PARAMETERS; ++n) checks->start[n] = checks->bytes[n] = 0;
  checks->misses = 0;
  checks->all_global = all_global;
  checks->report = (__global ulong*)report;
}

void oa_watch(oa_bounds* checks, int n, ulong start) {
  checks->start[n] = start;
  checks->bytes[n] = checks->report[OA_REPORT_SIZES + n];
}

// A search that has left its buffer may never find what ends it.
int oa_may_loop(const oa_bounds* checks) { return checks->misses < 4096; }

int oa_is_inside(const oa_bounds* checks, ulong origins, ulong address, ulong bytes) {
  int is_inside = origins == 0 || (origins >> 63) != 0;
  for (int n = 0; n < OA_PARAMETERS; ++n) {
    if (((origins >> (n % 63)) & 1) == 0) continue;
    is_inside |= bytes <= checks->bytes[n] && address - checks->start[n] <= checks->bytes[n] - bytes;
  }
  return is_inside;
}

// Only the work-item that claims the report writes the offset, so the two words agree.
__attribute__((noinline)) void oa_report_miss(oa_bounds* checks, uint culprit, ulong offset) {
  volatile __global uint* claim = (volatile __global uint*)(checks->report + OA_REPORT_PARAMETER);
  if (checks->misses++ == 0 && atomic_cmpxchg(claim, 0u, culprit) == 0u) {
    checks->report[OA_REPORT_OFFSET] = offset;
  }
}

// Returns the offset at which to access an array that the source declares: 0 after a miss.
ulong oa_checked_offset(oa_bounds* checks, uint array, ulong size, ulong bytes, ulong start, ulong address) {
  if (address - start <= size - bytes || checks->report == 0) return address - start;
  oa_report_miss(checks, array, address - start);
  return 0;
}

// Records a miss against the nearest of the origins, and returns that parameter's number.
__attribute__((noinline)) int oa_miss(oa_bounds* checks, ulong origins, ulong address) {
  int nearest = 0;
  ulong least = ~(ulong)0;
  for (int n = 0; n < OA_PARAMETERS; ++n) {
    const ulong offset = address - checks->start[n];
    const ulong gap = (long)offset < 0 ? -offset : offset < checks->bytes[n] ? 0 : offset - checks->bytes[n];
    if (((origins >> (n % 63)) & 1) == 0 || gap >= least) continue;
    nearest = n;
    least = gap;
  }
  const ulong offset = address - checks->start[nearest];
  oa_report_miss(checks, nearest + 1, offset < checks->bytes[nearest] ? checks->bytes[nearest] : offset);
  return nearest;
}

// One less than the alignment that an access of this size may need.
ulong oa_alignment_mask(ulong bytes) { return (bytes - 1) & ~bytes & 127; }

// Returns where to access instead of `pointer + skip`. A read that misses gets the buffer's first
// element if there is one.
#define OA_CHECKED(name, space, sink)                                                     \
  space uchar* name(oa_bounds* checks, ulong origins, ulong bytes, int writes, ulong skip, \
                    space uchar* pointer) {                                               \
    const ulong address = (ulong)pointer + skip;                                          \
    if (oa_is_inside(checks, origins, address, bytes)) return pointer + (long)skip;       \
    const int n = oa_miss(checks, origins, address);                                      \
    const ulong first = (address - checks->start[n]) & oa_alignment_mask(bytes);          \
    if (!writes && first + bytes <= checks->bytes[n]) {                                   \
      return pointer + (long)(checks->start[n] + first - (ulong)pointer);                 \
    }                                                                                     \
    space uchar* spare = (space uchar*)(sink);                                            \
    return spare + (-(ulong)spare & oa_alignment_mask(bytes));                            \
  }

OA_CHECKED(oa_checked__global, __global, checks->report + OA_REPORT_SINK)
OA_CHECKED(oa_checked__constant, __constant, oa_constant_sink)
#if OA_HAS_LOCAL
OA_CHECKED(oa_checked__local, __local, checks->local_sink)
#endif

// Returns `count`, or 0 if that many items of `size` bytes, `stride` items apart, do not fit.
size_t oa_checked_count(oa_bounds* checks, ulong origins, ulong address, ulong size, size_t stride,
                        size_t count) {
  if (count == 0) return 0;
  const ulong huge = (ulong)1 << 48;
  const int is_huge = stride != 0 && count - 1 > huge / stride;
  const ulong bytes = size * (is_huge ? huge : (count - 1) * stride + 1);
  if (oa_is_inside(checks, origins, address, bytes)) return count;
  oa_miss(checks, origins, address);
  return 0;
}

#define OA_GROUP_COPY(name, T, to_space, from_space)                                            \
  event_t name(to_space T* to, const from_space T* from, size_t count, event_t event,           \
               oa_bounds* checks, ulong to_origins, ulong from_origins) {                       \
    count = oa_checked_count(checks, from_origins, (ulong)from, sizeof(T), 1, count);           \
    count = oa_checked_count(checks, to_origins, (ulong)to, sizeof(T), 1, count);               \
    return async_work_group_copy(to, from, count, event);                                       \
  }

// The stride is that of the global side.
#define OA_STRIDED_GROUP_COPY(name, T, to_space, from_space, to_stride, from_stride)             \
  event_t name(to_space T* to, const from_space T* from, size_t count, size_t stride,            \
               event_t event, oa_bounds* checks, ulong to_origins, ulong from_origins) {         \
    count = oa_checked_count(checks, from_origins, (ulong)from, sizeof(T), from_stride, count);  \
    count = oa_checked_count(checks, to_origins, (ulong)to, sizeof(T), to_stride, count);        \
    return async_work_group_strided_copy(to, from, count, stride, event);                        \
  }
