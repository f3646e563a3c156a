! abi/types.h for Fortran. This is valid in both free and fixed form.
      module omniarray
        use, intrinsic :: iso_c_binding
        implicit none

        integer(c_int32_t), parameter :: oa_max_rank = 32

        enum, bind(c)
          enumerator :: oa_bool
          enumerator :: oa_int8, oa_int16, oa_int32, oa_int64
          enumerator :: oa_uint8, oa_uint16, oa_uint32, oa_uint64
          enumerator :: oa_float32, oa_float64
        end enum

        enum, bind(c)
          enumerator :: oa_c_contiguous = 1, oa_fortran_contiguous = 2
        end enum

        type, bind(c) :: oa_array_descriptor
          type(c_ptr) :: buffer, address
          integer(c_int64_t) :: byte_offset, size
          integer(c_int32_t) :: dtype, item_size, rank, contiguity
          integer(c_int64_t) :: shape(oa_max_rank)
          integer(c_int64_t) :: byte_strides(oa_max_rank)
        end type
      end module
