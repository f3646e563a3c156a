/* Follows a kernel in CUDA C++, and holds its parameters to those that a launch will pass. */
/* clang-format off */
#line 1 "signature"

/* What a parameter is: its size, or 0 for a pointer. */
template <class oa_T> struct oa_kind { static constexpr int oa_value = sizeof(oa_T); };
template <class oa_T> struct oa_kind<oa_T*> { static constexpr int oa_value = 0; };
template <class oa_T> struct oa_kind<oa_T* __restrict__> { static constexpr int oa_value = 0; };

template <class... oa_T> struct oa_list { static constexpr int oa_count = sizeof...(oa_T); };
template <class... oa_T> __device__ oa_list<oa_T...> oa_list_of(void (*)(oa_T...));
typedef decltype(oa_list_of(&${name})) oa_parameters;

template <class... oa_T>
__device__ constexpr bool oa_has(oa_list<oa_T...>, int oa_n, int oa_wanted) {
  const int oa_kinds[] = {oa_kind<oa_T>::oa_value..., 0};
  return sizeof...(oa_T) != ${count} || oa_kinds[oa_n] == oa_wanted;
}

static_assert(oa_parameters::oa_count == ${count},
              "the CUDA variant of ${name} must have ${count} parameters: all but the local ones");
$each
static_assert(oa_has(oa_parameters{}, ${n}, ${bytes}),
              "parameter ${ordinal} of the CUDA variant of ${name} must be ${what}");
$end
