/* Precedes a user's kernel on PoCL, whose sizes are 0 beyond the third dimension. OpenCL says 1. */
/* clang-format off */
#define OA_MEND(name) static inline size_t oa_##name(uint d) { return d < 3 ? name(d) : 1; }
OA_MEND(get_global_size)
OA_MEND(get_local_size)
OA_MEND(get_num_groups)
#define get_global_size(d) oa_get_global_size(d)
#define get_local_size(d) oa_get_local_size(d)
#define get_num_groups(d) oa_get_num_groups(d)
