/* Turns an array descriptor into what gfortran passes for an array of assumed shape. */
#include <ISO_Fortran_binding.h>
#include <omniarray/abi/types.h>

/* As in libgfortran since GCC 8. */
typedef struct {
  void* oa_base;
  ptrdiff_t oa_offset;
  size_t oa_item_size;
  int oa_version;
  signed char oa_rank;
  signed char oa_type;
  short oa_attribute;
  ptrdiff_t oa_span;
  struct {
    ptrdiff_t oa_stride, oa_lower, oa_upper;
  } oa_axes[CFI_MAX_RANK];
} oa_plain_array;

/* For a procedure with bind(c). */
typedef CFI_CDESC_T(CFI_MAX_RANK) oa_bound_array;

/* Both kinds of descriptor number these types alike. */
static inline int oa_type_of(const oa_array_descriptor* oa_from) {
  if (oa_from->dtype == OA_BOOL) return CFI_type_Logical;
  if (oa_from->dtype == OA_COMPLEX64 || oa_from->dtype == OA_COMPLEX128) return CFI_type_Complex;
  const int oa_is_real = oa_from->dtype == OA_FLOAT32 || oa_from->dtype == OA_FLOAT64;
  return oa_is_real ? CFI_type_Real : CFI_type_Integer;
}

static inline void* oa_as_plain_array(const oa_array_descriptor* oa_from, oa_plain_array* oa_to) {
  oa_to->oa_base = oa_from->address;
  oa_to->oa_item_size = oa_to->oa_span = oa_from->item_size;
  oa_to->oa_rank = oa_from->rank;
  oa_to->oa_type = oa_type_of(oa_from);
  for (unsigned oa_axis = 0; oa_axis < oa_from->rank; ++oa_axis) {
    oa_to->oa_axes[oa_axis].oa_stride = oa_from->byte_strides[oa_axis] / oa_to->oa_span;
    oa_to->oa_axes[oa_axis].oa_upper = oa_from->shape[oa_axis] - 1;
  }
  return oa_to;
}

static inline void* oa_as_bound_array(const oa_array_descriptor* oa_from, oa_bound_array* oa_to) {
  oa_to->base_addr = oa_from->address;
  oa_to->elem_len = oa_from->item_size;
  oa_to->version = CFI_VERSION;
  oa_to->rank = oa_from->rank;
  oa_to->attribute = CFI_attribute_other;
  const int oa_type = oa_type_of(oa_from);
  const int oa_kind = oa_from->item_size / (oa_type == CFI_type_Complex ? 2 : 1);
  oa_to->type = oa_type + (oa_kind << CFI_type_kind_shift);
  for (unsigned oa_axis = 0; oa_axis < oa_from->rank; ++oa_axis) {
    oa_to->dim[oa_axis].extent = oa_from->shape[oa_axis];
    oa_to->dim[oa_axis].sm = oa_from->byte_strides[oa_axis];
  }
  return oa_to;
}
