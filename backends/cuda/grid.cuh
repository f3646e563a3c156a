/* Runs a kernel in OA_DIALECT_CPP, with holes as sdk/gpu/skeleton.hpp describes. */
/* clang-format off */

/* The usual form has 32-bit ids and no offset, and its blocks are the work-groups. The general form
 * takes any grid: one launch runs a part of it, and a block may hold its z inside its y. */
#define OA_GENERAL ${general}
/* If the kernel cannot see its groups, they need not divide the grid. */
#define OA_GUARDED ${guarded}

/* Shape in grid_kernel.cpp. The usual form only reads `size` and `dimensions`. */
struct oa_shape {
  unsigned long size[3], offset[3], groups[3], first_group[3];
  unsigned group[3], dimensions;
};

#define OA_PICK(d, x, y, z, beyond) (d == 0 ? x : d == 1 ? y : d == 2 ? z : beyond)
#define OA_OF_VECTOR(d, v, beyond) OA_PICK(d, v.x, v.y, v.z, beyond)
#define OA_OF_ARRAY(d, a, beyond) OA_PICK(d, a[0], a[1], a[2], beyond)
#define OA_ASK __device__ __forceinline__ unsigned long

struct oa_item {
  const oa_shape& shape;

#if OA_GENERAL
  OA_ASK local_id(unsigned d) const {
    if (d == 0 || blockDim.y == shape.group[1]) return OA_OF_VECTOR(d, threadIdx, 0);
    return d == 1 ? threadIdx.y % shape.group[1] : d == 2 ? threadIdx.y / shape.group[1] : 0;
  }
  OA_ASK group_id(unsigned d) const {
    return OA_OF_ARRAY(d, shape.first_group, 0) + OA_OF_VECTOR(d, blockIdx, 0);
  }
  OA_ASK local_size(unsigned d) const { return OA_OF_ARRAY(d, shape.group, 1); }
  OA_ASK num_groups(unsigned d) const { return OA_OF_ARRAY(d, shape.groups, 1); }
  OA_ASK global_size(unsigned d) const { return OA_OF_ARRAY(d, shape.size, 1); }
  OA_ASK global_offset(unsigned d) const { return OA_OF_ARRAY(d, shape.offset, 0); }
  OA_ASK position(unsigned d) const { return group_id(d) * local_size(d) + local_id(d); }
#else
  OA_ASK local_id(unsigned d) const { return OA_OF_VECTOR(d, threadIdx, 0); }
  OA_ASK group_id(unsigned d) const { return OA_OF_VECTOR(d, blockIdx, 0); }
  OA_ASK local_size(unsigned d) const { return OA_OF_VECTOR(d, blockDim, 1); }
  OA_ASK num_groups(unsigned d) const { return OA_OF_VECTOR(d, gridDim, 1); }
  OA_ASK global_size(unsigned d) const { return (unsigned)OA_OF_ARRAY(d, shape.size, 1); }
  OA_ASK global_offset(unsigned) const { return 0; }
  OA_ASK position(unsigned d) const {
    unsigned id; /* written in C++, this is widened to 64 bits and then cut back */
    asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(id)
        : "r"((unsigned)group_id(d)), "r"((unsigned)local_size(d)), "r"((unsigned)local_id(d)));
    return id;
  }
#endif

  OA_ASK global_id(unsigned d) const { return global_offset(d) + position(d); }
  __device__ __forceinline__ unsigned work_dim() const { return shape.dimensions; }
  __device__ __forceinline__ void barrier() const { __syncthreads(); }

  __device__ __forceinline__ bool is_outside() const {
    if (!OA_GENERAL) return (unsigned)position(0) >= (unsigned)global_size(0);
    return position(0) >= shape.size[0] || position(1) >= shape.size[1] || position(2) >= shape.size[2];
  }
};

${source}
#line 1 "generated"

/* A local parameter arrives as an offset in here. */
extern __shared__ __align__(128) unsigned char oa_local_memory[];

$each
static_assert(${bytes} == 0 || sizeof(oa_cl::oa_parameter_${n}) == ${bytes},
              "parameter ${ordinal} does not have the size that OpenCL C gives it");
$end

extern "C" __global__ void ${bounds} oa_kernel($each ${type} oa_${n}, $end const oa_shape oa_grid) {
  const oa_item item{oa_grid};
  if (OA_GUARDED && item.is_outside()) return;
  oa_cl::oa_entry(item $each , ${argument} $end);
}
