// What a work-item asks of its grid and does with its group. The rewrite passes the oa_item.
// These are templates because a program has no such type, yet may use their names.

//: OA_CL_QUERY
#define OA_CL_QUERY(name, member) \
  template <class Item> OA_CL_FN size_t name(Item& item, uint dimension) { return item.member(dimension); }

OA_CL_QUERY(get_global_id, global_id)
OA_CL_QUERY(get_local_id, local_id)
OA_CL_QUERY(get_group_id, group_id)
OA_CL_QUERY(get_global_size, global_size)
OA_CL_QUERY(get_local_size, local_size)
OA_CL_QUERY(get_num_groups, num_groups)
OA_CL_QUERY(get_global_offset, global_offset)

//: oa_stepping
// An index that may grow by `step`, at most 64, from lane to lane. Written as a part that stays and a
// 64-bit part that moves, it is the same number, and a compiler can see its stride.
template <int step, class T> OA_CL_FN auto oa_stepping(const ::oa_item& item, T index) {
#ifdef OA_CL_LANE
  if constexpr (oa_same<T, int> || oa_same<T, uint>) {
    const long moved = step * OA_CL_LANE(item);
    return int(uint(index) - uint(moved)) + moved;
  } else
#endif
  return index;
}

//: get_work_dim
template <class Item> OA_CL_FN uint get_work_dim(Item& item) { return item.work_dim(); }

//: barrier
template <class Item> OA_CL_FN void barrier(Item& item, uint) { item.barrier(); }

//: mem_fence read_mem_fence write_mem_fence
OA_CL_FN void mem_fence(uint flags) {
  OA_CL_EITHER(__atomic_thread_fence(__ATOMIC_ACQ_REL), flags & CLK_GLOBAL_MEM_FENCE ? __threadfence() : __threadfence_block());
}
OA_CL_FN void read_mem_fence(uint flags) { mem_fence(flags); }
OA_CL_FN void write_mem_fence(uint flags) { mem_fence(flags); }

//: prefetch
#ifdef __CUDACC_RTC__
OA_CL_FN void prefetch(const void*, size_t) {}
#else
template <class T> OA_CL_FN void prefetch(const T* from, size_t count) {
  for (size_t at = 0; at < count * sizeof(T); at += 64) __builtin_prefetch((const char*)from + at, 0, 2);
}
#endif

//: event_t wait_group_events
// Each work-item copies its share at once, so waiting for a copy is waiting for the others.
typedef struct oa_event* event_t;
template <class Item> OA_CL_FN void wait_group_events(Item& item, int, const event_t*) { item.barrier(); }

//: oa_group_copy
template <class Item, class T>
OA_CL_FN void oa_group_copy(Item& item, T* to, size_t to_step, const T* from, size_t from_step, size_t count) {
  const size_t first = item.local_id(0) + item.local_size(0) * (item.local_id(1) + item.local_size(1) * item.local_id(2));
  const size_t items = item.local_size(0) * item.local_size(1) * item.local_size(2);
  for (size_t i = first; i < count; i += items) to[i * to_step] = from[i * from_step];
}

//: async_work_group_copy
template <class Item, class T>
OA_CL_FN event_t async_work_group_copy(Item& item, T* to, const T* from, size_t count, event_t event) {
  oa_group_copy(item, to, 1, from, 1, count);
  return event;
}

//: async_work_group_strided_copy
// The stride is that of the global side, and the rewrite says which side that is.
template <class Item, class T>
OA_CL_FN event_t async_work_group_strided_copy(Item& item, bool gathers, T* to, const T* from,
                                               size_t count, size_t stride, event_t event) {
  oa_group_copy(item, to, gathers ? 1 : stride, from, gathers ? stride : 1, count);
  return event;
}
