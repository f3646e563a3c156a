/* The program format: what the core asks a plugin to compile and launch.
 *
 * A program is a list of typed SSA instructions; instruction i defines value i. The list is the
 * body of loop 0, the root, whose iterations are independent. LOOP and END bracket an inner loop.
 * An instruction uses earlier values of its own loop or of enclosing loops, and the results of
 * REDUCE instructions in loops that have ended. Each sits in the outermost loop where it can.
 *
 * A loop runs over one or more axes in row-major order. Only the root and the main loop have more
 * than one. No extent is 0.
 *
 * argmin(sum((x[:, None] - c)^2, 2), 1), with axes i, k and j:
 *
 *    0  LOOP 1               k
 *    1    LOOP 2             j
 *    2      LOAD             x[i, j]
 *    3      LOAD             c[k, j]
 *    4      subtract 2 3
 *    5      multiply 4 4
 *    6      REDUCE sum 5
 *    7    END 2
 *    8    REDUCE argmin 6
 *    9  END 1
 *   10  POSITION 8
 *   11  STORE 10             out[i]
 */
#ifndef OMNIARRAY_ABI_PROGRAM_H
#define OMNIARRAY_ABI_PROGRAM_H

#include <omniarray/abi/operations.h>
#include <omniarray/abi/types.h>

#define OA_MAX_AXES 64
#define OA_NONE (-1)
/* In place of an extent or a stride that only a launch knows. */
#define OA_DYNAMIC INT64_MIN

enum oa_program_kind {
  /* Stores in the root. Inner loops are short or reuse their data: run them in sequence. */
  OA_PROGRAM_MAP,
  /* As a map, but the main loop, a child of the root, may hold most of the work, so a backend may
   * spread it over lanes and split it. It holds one REDUCE or more. */
  OA_PROGRAM_REDUCE,
  /* The main loop, a child of the root with one axis, holds one SCAN, and ends with the stores.
   * Only its END follows them. */
  OA_PROGRAM_SCAN,
  /* The root has one axis, the items. The outputs are those of KEYED instructions, which all have
   * the same key. There are no stores. */
  OA_PROGRAM_KEYED
};

/* Opcodes below OA_OP_FIRST_STRUCTURAL are rows of the operation table. In the comments, a and b
 * are the operands, and "the element" is the one that access `index` names in this iteration. */
enum oa_structural_opcode {
  OA_OP_FIRST_STRUCTURAL = 0x1000,
  /* Launch scalar `index`. */
  OA_OP_SCALAR = OA_OP_FIRST_STRUCTURAL,
  /* The element's number, as int64. The access has no buffer. */
  OA_OP_INDEX,
  /* The element or, given an int64 a, the one that lies a elements after it. */
  OA_OP_LOAD,
  /* Writes a to the element, and no two iterations write the same one. Given an int64 b, it writes
   * to the one that lies b elements after it, by the oa_store_rule in `combiner`. Given a bool c
   * too, it does nothing where c is false, and b may then be anything. */
  OA_OP_STORE,
  /* a as another type. To bool: a != 0. Float to integer: from_f32 and from_f64 in bodies.h. */
  OA_OP_CAST,
  /* For int64 a and b > 0: a if 0 <= a < b, a + b if -b <= a < 0. Otherwise 0, and a, which cannot
   * be 0, is written to the element: an error word that the core has cleared. Any bad a may win. */
  OA_OP_CHECK_INDEX,
  /* Begin and end loop `index`. */
  OA_OP_LOOP,
  OA_OP_END,
  /* Combines a over the loop in which it stands. */
  OA_OP_REDUCE,
  /* For an argmin or argmax REDUCE a: the winner's row-major position in its loop, as int64. */
  OA_OP_POSITION,
  /* Combines a over the iterations of the main loop up to this one. It includes this one unless
   * `index` is OA_EXCLUSIVE, which only a user's combiner has. */
  OA_OP_SCAN,
  /* Sums b into row a (int64, 0 <= a < bins) of the access's buffer, a dense (bins, columns)
   * matrix. In the root there is one column. In a child of the root, that loop's axis is the
   * column. The launch writes the whole matrix; an empty bin is 0. */
  OA_OP_KEYED,
  /* Call `index`, whose arguments are in its own table. It stands in the innermost loop. */
  OA_OP_CALL
};

#define OA_EXCLUSIVE 1

/* What an element holds when the offsets of a STORE lead several iterations to it. To run the
 * iterations in order satisfies the first two rules. */
enum oa_store_rule {
  OA_STORE_ANY, /* the value of any one of them */
  /* That of the last. They differ along one axis only. Only a device with host memory gets this. */
  OA_STORE_LAST,
  /* The greatest of theirs and its own, all int32. Only the other devices get this. */
  OA_STORE_GREATEST
};

/* The order of a float sum or product is the backend's choice, but depends only on the program and
 * on the launch's extents, strides and bins. A float32 sum stays accurate at any length. A sum of
 * products may use FMA. Bool is only combined by the minimum, the maximum and their arg forms. */
enum oa_combiner {
  OA_COMBINE_SUM,
  OA_COMBINE_PRODUCT,
  OA_COMBINE_MIN,
  OA_COMBINE_MAX,
  OA_COMBINE_ARGMIN, /* REDUCE only. The first NaN wins; without one, the first least value. */
  OA_COMBINE_ARGMAX,
  /* The program's `combine`, for REDUCE and SCAN in the main loop. It is associative. A scan's need
   * not be commutative, so its operands keep their order. */
  OA_COMBINE_USER
};

/* An instruction's type from this number on is an entry of the program's `types`. Only CALL, REDUCE
 * and SCAN make or take such values. */
#define OA_FIRST_USER_TYPE 0x80
#define OA_MAX_USER_TOTAL_BYTES 144

typedef struct oa_instruction {
  uint16_t opcode;
  uint8_t dtype;       /* of the result; of the value written, for STORE and KEYED */
  uint8_t combiner;    /* for REDUCE, SCAN and KEYED; for a STORE, its rule */
  int32_t index;       /* of an access, a scalar or a loop; or OA_NONE */
  int32_t operands[3]; /* OA_NONE where unused */
} oa_instruction;

typedef struct oa_loop {
  int32_t parent; /* OA_NONE for the root; otherwise less than this loop's number */
  int32_t first_axis;
  int32_t axis_count;
} oa_loop;

/* A buffer argument. One that is written may be bound to another slot too, and is then read there
 * only at the element that the same iteration writes, or at elements that none writes. */
typedef struct oa_slot {
  uint8_t dtype;
  uint8_t written;
} oa_slot;

typedef struct oa_user_type {
  const char* name; /* a typedef in the source */
  uint32_t bytes;   /* no less than its size */
} oa_user_type;

/* function(the values..., the pointers...). A pointer is the address of an access's element in
 * global memory; that access has no strides. Every function takes it as a `void*`, which is const
 * unless its slot is written.
 *
 * A call with a pointer to a written slot has effects. It must run though nothing uses its result,
 * and once for each iteration; only before a SCAN may it be repeated. Any other call may be
 * repeated, but only with the values of a real iteration. */
typedef struct oa_call {
  const char* function;
  uint32_t value_count;
  uint32_t pointer_count;
  const int32_t* values;   /* earlier instructions */
  const int32_t* pointers; /* accesses */
} oa_call;

/* Users' functions. In the C++ dialect, every name here is in the namespace `oa_cl`. */
typedef struct oa_user_code {
  uint32_t type_count;
  uint32_t call_count;
  const char* text; /* in the device's dialect: OpenCL C if it declares that, or else C++ */
  const oa_user_type* types;
  const oa_call* calls;
  const char* neutral; /* T neutral(void); NULL if no instruction has OA_COMBINE_USER */
  const char* combine; /* T combine(T earlier, T later) */
} oa_user_code;

/* Access n names element  offsets[n] + sum of strides[n * axis_count + axis] * position[axis]. */
typedef struct oa_program {
  uint32_t struct_size;
  uint32_t kind;     /* enum oa_program_kind */
  int32_t main_loop; /* OA_NONE for a map or a keyed program */
  uint32_t instruction_count;
  uint32_t loop_count;
  uint32_t axis_count;
  uint32_t access_count;
  uint32_t slot_count;
  uint32_t scalar_count;
  const char* name; /* for people: a C identifier */
  const oa_instruction* instructions;
  const oa_loop* loops;
  const oa_slot* slots;
  const int32_t* access_slots; /* per access; OA_NONE for that of an INDEX */
  const int64_t* extents;      /* per axis: the value at every launch, or OA_DYNAMIC */
  const int64_t* strides;      /* likewise. Strides of 0 and 1 are never dynamic. */
  const oa_user_code* user;    /* NULL unless the program has calls */
} oa_program;

/* A value in its own type, at the start of eight bytes. The rest are zero. */
typedef uint64_t oa_scalar;

/* The arguments of one run of a program. The tables are complete: they repeat the fixed entries. */
typedef struct oa_launch {
  uint32_t struct_size;
  oa_buffer* const* buffers; /* per slot */
  const int64_t* extents;    /* per axis */
  const int64_t* offsets;    /* per access, in elements */
  const int64_t* strides;    /* per access and axis, in elements; may be negative */
  const oa_scalar* scalars;
  int64_t bins; /* of a keyed program */
} oa_launch;

#endif
