/* A grid kernel on the host. The plugin fills the holes that are written as $name. */
/* clang-format off */
$task

#define OA_USES_BARRIERS $uses_barriers
/* Under -fwrapv, a loop would widen each of its indices anew in every iteration. */
#define OA_CL_WRAPS_BY_HAND
#define OA_GRID_FN inline __attribute__((always_inline))

#if $is_wide
typedef long oa_id;
#else
/* So that `int i = get_global_id(0)` is the loop's own counter. */
typedef int oa_id;
#if !OA_USES_BARRIERS
#define OA_CL_LANE(item) item.local.x
#endif
#endif

struct oa_triple {
  OA_GRID_FN unsigned long at(unsigned d, long beyond) const {
    return d == 0 ? x : d == 1 ? y : d == 2 ? z : beyond;
  }
  long x, y, z;
};

static OA_GRID_FN oa_triple oa_triple_of(const long* v) { return {v[0], v[1], v[2]}; }

/* Moves to the next position in a box of this size. */
static OA_GRID_FN void oa_advance(oa_triple& at, const oa_triple& size) {
  if (++at.x < size.x) return;
  at.x = 0;
  if (++at.y < size.y) return;
  at.y = 0, ++at.z;
}

/* What the fibers of one thread share. */
struct oa_team {
  const oa_grid_task* task;
  oa_triple group;
  long round;   /* how many groups have finished */
  long running; /* work-items of this group that have not returned */
};

/* Fibers form a ring, which passes through the thread's own stack. Each runs up to its next barrier
 * and hands on to the next, so one turn of the ring is one barrier. */
struct oa_fiber {
  void* context;
  oa_transfer (*jump)(void*, void*);
};

#define OA_LOOK_AHEAD 2

static OA_GRID_FN void oa_hand_on(oa_fiber* self, oa_fiber* next) {
  /* A group's frames outgrow the first-level cache and its TLB. */
  const char* const later = (const char*)next[OA_LOOK_AHEAD].context;
  for (int line = 0; line < 3; ++line) __builtin_prefetch(later + 64 * line);
  asm volatile("" ::: "memory");
  const oa_transfer from = self->jump(next->context, self);
  ((oa_fiber*)from.data)->context = from.context;
}

struct oa_item {
  OA_GRID_FN unsigned long global_id(unsigned d) const { return id.at(d, 0); }
  OA_GRID_FN unsigned long local_id(unsigned d) const { return local.at(d, 0); }
  OA_GRID_FN unsigned long group_id(unsigned d) const { return group.at(d, 0); }
  OA_GRID_FN unsigned long global_size(unsigned d) const { return size.at(d, 1); }
  OA_GRID_FN unsigned long local_size(unsigned d) const { return box.at(d, 1); }
  OA_GRID_FN unsigned long num_groups(unsigned d) const { return boxes.at(d, 1); }
  OA_GRID_FN unsigned long global_offset(unsigned d) const { return offset.at(d, 0); }
  OA_GRID_FN unsigned work_dim() const { return dimensions; }
  OA_GRID_FN void barrier() const {
    if (OA_USES_BARRIERS) oa_hand_on(fiber, fiber + 1);
  }

  oa_triple id, local, group, size, box, boxes, offset;
  unsigned dimensions;
  oa_fiber* fiber;
};

$text
#line 1 "launcher"

/* Copies, which no store of the kernel's can change. */
#define OA_LOAD_ARGUMENTS $load_arguments
#define OA_ARGUMENTS $arguments
#define OA_LOAD(n)                                       \
  const oa_cl::oa_parameter_##n oa_argument_##n =        \
      *(const oa_cl::oa_parameter_##n*)task->arguments[n];

static OA_GRID_FN oa_item oa_first_item(const oa_grid_task* task) {
  return {{}, {}, {}, oa_triple_of(task->size), oa_triple_of(task->box), oa_triple_of(task->boxes),
          oa_triple_of(task->offset), task->dimensions, nullptr};
}

static OA_GRID_FN oa_triple oa_first_box(const oa_grid_task* task) {
  const long row = task->first / task->boxes[0];
  return {task->first % task->boxes[0], row % task->boxes[1], row / task->boxes[1]};
}

static OA_GRID_FN oa_triple oa_corner(const oa_item& item) {
  return {item.offset.x + item.group.x * item.box.x, item.offset.y + item.group.y * item.box.y,
          item.offset.z + item.group.z * item.box.z};
}

static __attribute__((noinline)) void oa_mark_frame_end(const oa_grid_task* task) {
  *task->frame_end = (char*)__builtin_frame_address(0);
}

/* What a fiber is started with. */
struct oa_start {
  oa_team* team;
  oa_fiber* fiber;
  oa_triple local;
};

/* All of the user's code is inlined here, so this one frame is all the stack that it needs. A fiber
 * never returns: it is dropped. */
static __attribute__((flatten, hot)) void oa_run_fiber(oa_transfer from) {
  const oa_start start = *(const oa_start*)from.data;
  oa_team* const team = start.team;
  const oa_grid_task* const task = team->task;
  if (task->frame_end) {
    oa_mark_frame_end(task);
    task->jump(from.context, nullptr);
  }
  OA_LOAD_ARGUMENTS
  oa_item item = oa_first_item(task);

#if OA_USES_BARRIERS
  item.fiber = start.fiber;
  item.local = start.local;
  from = task->jump(from.context, nullptr);
  ((oa_fiber*)from.data)->context = from.context;
  for (;;) {
    item.group = team->group;
    const oa_triple corner = oa_corner(item);
    item.id = {corner.x + item.local.x, corner.y + item.local.y, corner.z + item.local.z};
    oa_cl::oa_entry(item OA_ARGUMENTS);
    /* One that returns early keeps passing the others' barriers. */
    --team->running;
    const long round = team->round;
    do item.barrier(); while (team->round == round);
  }
#else
  item.group = oa_first_box(task);
  for (long left = task->count; left > 0; --left, oa_advance(item.group, item.boxes)) {
    const oa_triple corner = oa_corner(item);
    const auto end = [](long first, long length, long limit) {
      return (oa_id)(length < limit - first ? first + length : limit);
    };
    const oa_id x_end = end(corner.x, item.box.x, item.offset.x + item.size.x);
    const oa_id y_end = end(corner.y, item.box.y, item.offset.y + item.size.y);
    const oa_id z_end = end(corner.z, item.box.z, item.offset.z + item.size.z);
    for (oa_id z = corner.z; z < z_end; ++z) {
      for (oa_id y = corner.y; y < y_end; ++y) {
        /* No promise of independence: work-items share the memory of a private array. */
        for (oa_id x = corner.x; x < x_end; ++x) {
          item.id = {x, y, z};
          item.local = {x - corner.x, y - corner.y, z - corner.z};
          oa_cl::oa_entry(item OA_ARGUMENTS);
        }
      }
    }
  }
  task->jump(from.context, nullptr);
#endif
}

static void oa_run_task(const oa_grid_task* task) {
  oa_team team{task, oa_first_box(task), 0, 0};
  const auto begin = [&](long number, oa_start start) {
    return task->jump(task->make_context(task->stacks[number], task->stack_bytes, oa_run_fiber), &start);
  };
  if (!OA_USES_BARRIERS || task->frame_end) {
    begin(0, {&team, nullptr, {}});
    return;
  }
  const oa_triple box = oa_triple_of(task->box);
  const long items = box.x * box.y * box.z;
  oa_fiber* const ring = (oa_fiber*)__builtin_alloca((items + 1 + OA_LOOK_AHEAD) * sizeof(oa_fiber));
  oa_triple local{};
  for (long n = 0; n < items; ++n, oa_advance(local, box)) {
    ring[n] = {begin(n, {&team, ring + n, local}).context, task->jump};
  }
  for (long n = 0; n <= OA_LOOK_AHEAD; ++n) ring[items + n] = ring[0];
  for (; team.round < task->count; ++team.round, oa_advance(team.group, oa_triple_of(task->boxes))) {
    team.running = items;
    while (team.running != 0) oa_hand_on(ring + items, ring);
  }
}

extern "C" const oa_module oa_exports{oa_library, {(void (*)())oa_run_task}};
