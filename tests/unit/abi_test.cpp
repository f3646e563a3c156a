// What plugins that are already built rely on. Appending a member or an enumerator adds to these
// lists. Any other change to them needs a new OA_ABI_MAJOR.
#include <gtest/gtest.h>
#include <omniarray/abi/matmul.h>
#include <omniarray/abi/sort.h>
#include <omniarray/plugin.h>

#include <initializer_list>

namespace {

struct Member {
  const char* name;
  std::size_t offset;
  std::size_t pinned_offset;
  std::size_t bytes;
  std::size_t pinned_bytes;
};

void expect_members(const char* type, std::initializer_list<Member> members) {
  for (const Member& member : members) {
    EXPECT_EQ(member.offset, member.pinned_offset) << type << "::" << member.name;
    EXPECT_EQ(member.bytes, member.pinned_bytes) << type << "::" << member.name;
  }
}

void expect_counting(const char* type, int first, std::initializer_list<int> values) {
  for (const int value : values) EXPECT_EQ(value, first++) << type;
}

void expect_bits(const char* type, std::initializer_list<int> values) {
  int place = 0;
  for (const int value : values) EXPECT_EQ(value, 1 << place++) << type;
}

template <class T>
constexpr std::size_t size_of = sizeof(T);  // NOLINT(bugprone-sizeof-expression)

#define AT(member, offset, bytes) \
  { #member, offsetof(Struct, member), offset, size_of<decltype(Struct::member)>, bytes }

#define OA_EXPECT_LAYOUT(type, bytes, ...) \
  [] {                                     \
    using Struct = type;                   \
    EXPECT_EQ(sizeof(type), bytes);        \
    expect_members(#type, {__VA_ARGS__});  \
  }()

TEST(Abi, StructsKeepTheirLayouts) {
  if (sizeof(void*) != 8) GTEST_SKIP() << "the layouts are those of 64-bit machines";
  OA_EXPECT_LAYOUT(oa_array_descriptor, 560, AT(buffer, 0, 8), AT(address, 8, 8),
                   AT(byte_offset, 16, 8), AT(size, 24, 8), AT(dtype, 32, 4), AT(item_size, 36, 4),
                   AT(rank, 40, 4), AT(contiguity, 44, 4), AT(shape, 48, 256),
                   AT(byte_strides, 304, 256));
  OA_EXPECT_LAYOUT(oa_instruction, 20, AT(opcode, 0, 2), AT(dtype, 2, 1), AT(combiner, 3, 1),
                   AT(index, 4, 4), AT(operands, 8, 12));
  OA_EXPECT_LAYOUT(oa_loop, 12, AT(parent, 0, 4), AT(first_axis, 4, 4), AT(axis_count, 8, 4));
  OA_EXPECT_LAYOUT(oa_slot, 2, AT(dtype, 0, 1), AT(written, 1, 1));
  OA_EXPECT_LAYOUT(oa_user_type, 16, AT(name, 0, 8), AT(bytes, 8, 4));
  OA_EXPECT_LAYOUT(oa_call, 32, AT(function, 0, 8), AT(value_count, 8, 4), AT(pointer_count, 12, 4),
                   AT(values, 16, 8), AT(pointers, 24, 8));
  OA_EXPECT_LAYOUT(oa_user_code, 48, AT(type_count, 0, 4), AT(call_count, 4, 4), AT(text, 8, 8),
                   AT(types, 16, 8), AT(calls, 24, 8), AT(neutral, 32, 8), AT(combine, 40, 8));
  OA_EXPECT_LAYOUT(oa_program, 104, AT(struct_size, 0, 4), AT(kind, 4, 4), AT(main_loop, 8, 4),
                   AT(instruction_count, 12, 4), AT(loop_count, 16, 4), AT(axis_count, 20, 4),
                   AT(access_count, 24, 4), AT(slot_count, 28, 4), AT(scalar_count, 32, 4),
                   AT(name, 40, 8), AT(instructions, 48, 8), AT(loops, 56, 8), AT(slots, 64, 8),
                   AT(access_slots, 72, 8), AT(extents, 80, 8), AT(strides, 88, 8),
                   AT(user, 96, 8));
  OA_EXPECT_LAYOUT(oa_launch, 56, AT(struct_size, 0, 4), AT(buffers, 8, 8), AT(extents, 16, 8),
                   AT(offsets, 24, 8), AT(strides, 32, 8), AT(scalars, 40, 8), AT(bins, 48, 8));
  OA_EXPECT_LAYOUT(oa_parameter, 12, AT(kind, 0, 4), AT(bytes, 4, 4), AT(alignment, 8, 4));
  OA_EXPECT_LAYOUT(oa_source, 48, AT(struct_size, 0, 4), AT(dialect, 4, 4), AT(flags, 8, 4),
                   AT(parameter_count, 12, 4), AT(name, 16, 8), AT(text, 24, 8),
                   AT(parameters, 32, 8), AT(options, 40, 8));
  OA_EXPECT_LAYOUT(oa_argument, 32, AT(buffer, 0, 8), AT(offset, 8, 8), AT(bytes, 16, 8),
                   AT(value, 24, 8));
  OA_EXPECT_LAYOUT(oa_grid, 88, AT(struct_size, 0, 4), AT(dimensions, 4, 4), AT(size, 8, 24),
                   AT(group, 32, 24), AT(offset, 56, 24), AT(arguments, 80, 8));
  OA_EXPECT_LAYOUT(oa_error, 4352, AT(message, 0, 4096), AT(cure, 4096, 256));
  OA_EXPECT_LAYOUT(oa_device_info, 440, AT(struct_size, 0, 4), AT(kind, 4, 4), AT(flags, 8, 4),
                   AT(priority, 12, 4), AT(compute_units, 16, 4), AT(memory_bytes, 24, 8),
                   AT(units, 32, 4), AT(dtypes, 36, 4), AT(operation_count, 40, 4),
                   AT(max_loop_depth, 44, 4), AT(max_argument_bytes, 48, 4), AT(name, 52, 128),
                   AT(details, 180, 256), AT(dialects, 436, 4));
  OA_EXPECT_LAYOUT(oa_unit, 16, AT(tag, 0, 4), AT(content, 8, 8));
  OA_EXPECT_LAYOUT(oa_sink, 16, AT(context, 0, 8), AT(write, 8, 8));
  OA_EXPECT_LAYOUT(oa_builder, 16, AT(context, 0, 8), AT(build, 8, 8));
  OA_EXPECT_LAYOUT(oa_services, 56, AT(struct_size, 0, 4), AT(setting, 8, 8),
                   AT(cached_build, 16, 8), AT(find_compiler, 24, 8), AT(load_native, 32, 8),
                   AT(acquire_scratch, 40, 8), AT(release_scratch, 48, 8));
  OA_EXPECT_LAYOUT(oa_plugin, 184, AT(abi_major, 0, 2), AT(abi_minor, 2, 2), AT(struct_size, 4, 4),
                   AT(name, 8, 8), AT(max_priority, 16, 4), AT(may_be_default, 24, 8),
                   AT(list_devices, 32, 8), AT(describe_device, 40, 8), AT(open_device, 48, 8),
                   AT(allocate, 56, 8), AT(deallocate, 64, 8), AT(upload, 72, 8),
                   AT(download, 80, 8), AT(compile, 88, 8), AT(launch, 96, 8),
                   AT(release_kernel, 104, 8), AT(synchronize, 112, 8), AT(record_event, 120, 8),
                   AT(elapsed, 128, 8), AT(query_event, 136, 8), AT(release_event, 144, 8),
                   AT(extension, 152, 8), AT(launch_grid, 160, 8), AT(wrap, 168, 8),
                   AT(unwrap, 176, 8));
}

TEST(Abi, EnumeratorsKeepTheirNumbers) {
  expect_counting("oa_dtype", 0,
                  {OA_BOOL, OA_INT8, OA_INT16, OA_INT32, OA_INT64, OA_UINT8, OA_UINT16, OA_UINT32,
                   OA_UINT64, OA_FLOAT32, OA_FLOAT64});
  expect_counting("oa_program_kind", 0,
                  {OA_PROGRAM_MAP, OA_PROGRAM_REDUCE, OA_PROGRAM_SCAN, OA_PROGRAM_KEYED});
  expect_counting(
      "oa_structural_opcode", 0x1000,
      {OA_OP_SCALAR, OA_OP_INDEX, OA_OP_LOAD, OA_OP_STORE, OA_OP_CAST, OA_OP_CHECK_INDEX,
       OA_OP_LOOP, OA_OP_END, OA_OP_REDUCE, OA_OP_POSITION, OA_OP_SCAN, OA_OP_KEYED, OA_OP_CALL});
  expect_counting("oa_combiner", 0,
                  {OA_COMBINE_SUM, OA_COMBINE_PRODUCT, OA_COMBINE_MIN, OA_COMBINE_MAX,
                   OA_COMBINE_ARGMIN, OA_COMBINE_ARGMAX, OA_COMBINE_USER});
  expect_counting("oa_store_rule", 0, {OA_STORE_ANY, OA_STORE_LAST, OA_STORE_GREATEST});
  expect_counting("oa_dialect", 0, {OA_DIALECT_OPENCL_C, OA_DIALECT_CPP, OA_DIALECT_NATIVE});
  expect_counting("oa_parameter_kind", 0,
                  {OA_PARAMETER_VALUE, OA_PARAMETER_BUFFER, OA_PARAMETER_LOCAL});
  expect_counting(
      "oa_status", 0,
      {OA_OK, OA_FAILED, OA_OUT_OF_MEMORY, OA_UNAVAILABLE, OA_COMPILE_FAILED, OA_OVER_LIMIT});
  expect_counting("oa_device_kind", 0, {OA_DEVICE_CPU, OA_DEVICE_GPU, OA_DEVICE_OTHER});
  expect_counting("oa_unit_tag", 0, {OA_UNIT_PROGRAM, OA_UNIT_SOURCE});
  // clang-format off
  expect_counting("oa_operation", 0, {
      OA_OP_ADD, OA_OP_SUBTRACT, OA_OP_MULTIPLY, OA_OP_DIVIDE, OA_OP_FLOOR_DIVIDE,
      OA_OP_REMAINDER, OA_OP_FLOOR_QUOTIENT, OA_OP_FLOOR_MODULUS, OA_OP_INTEGER_POWER,
      OA_OP_NEGATIVE, OA_OP_ABS, OA_OP_SIGN, OA_OP_MINIMUM, OA_OP_MAXIMUM, OA_OP_EQUAL,
      OA_OP_NOT_EQUAL, OA_OP_LESS, OA_OP_LESS_EQUAL, OA_OP_WHERE, OA_OP_BITWISE_AND,
      OA_OP_BITWISE_OR, OA_OP_BITWISE_XOR, OA_OP_BITWISE_INVERT, OA_OP_LEFT_SHIFT,
      OA_OP_RIGHT_SHIFT, OA_OP_SQRT, OA_OP_FLOOR, OA_OP_CEIL, OA_OP_TRUNC, OA_OP_ROUND,
      OA_OP_MULTIPLY_HIGH, OA_OP_PHILOX, OA_OP_FMOD, OA_OP_POW, OA_OP_EXP, OA_OP_LOG, OA_OP_SIN,
      OA_OP_COS, OA_OP_TAN, OA_OP_TANH, OA_OP_COPYSIGN, OA_OP_FMA, OA_OP_NEXTAFTER, OA_OP_LDEXP,
      OA_OP_HYPOT, OA_OP_CBRT, OA_OP_EXP2, OA_OP_EXP10, OA_OP_EXPM1, OA_OP_LOG2, OA_OP_LOG10,
      OA_OP_LOG1P, OA_OP_ASIN, OA_OP_ACOS, OA_OP_ATAN, OA_OP_ATAN2, OA_OP_SINH, OA_OP_COSH,
      OA_OP_ASINH, OA_OP_ACOSH, OA_OP_ATANH, OA_OP_ERF, OA_OP_ERFC, OA_OP_TGAMMA, OA_OP_LGAMMA,
      OA_OP_TO_BITS, OA_OP_FROM_BITS});
  // clang-format on
}

TEST(Abi, TheMatmulExtensionKeepsItsLayouts) {
  if (sizeof(void*) != 8) GTEST_SKIP() << "the layouts are those of 64-bit machines";
  OA_EXPECT_LAYOUT(oa_matrices, 40, AT(buffer, 0, 8), AT(offset, 8, 8), AT(batch_stride, 16, 8),
                   AT(leading, 24, 8), AT(is_transposed, 32, 4));
  OA_EXPECT_LAYOUT(oa_product, 160, AT(struct_size, 0, 4), AT(type, 4, 4), AT(batch, 8, 8),
                   AT(m, 16, 8), AT(n, 24, 8), AT(k, 32, 8), AT(a, 40, 40), AT(b, 80, 40),
                   AT(c, 120, 40));
  OA_EXPECT_LAYOUT(oa_matmul, 48, AT(struct_size, 0, 4), AT(context, 8, 8), AT(name, 16, 8),
                   AT(is_worthwhile, 24, 8), AT(prepare, 32, 8), AT(multiply, 40, 8));
  expect_counting(
      "oa_product_type", 0,
      {OA_PRODUCT_FLOAT32, OA_PRODUCT_FLOAT64, OA_PRODUCT_COMPLEX64, OA_PRODUCT_COMPLEX128});
  EXPECT_STREQ(OA_MATMUL_EXTENSION, "matmul");
}

TEST(Abi, TheSortExtensionKeepsItsLayout) {
  if (sizeof(void*) != 8) GTEST_SKIP() << "the layouts are those of 64-bit machines";
  OA_EXPECT_LAYOUT(oa_sort_job, 40, AT(struct_size, 0, 4), AT(dtype, 4, 2), AT(flags, 6, 2),
                   AT(rows, 8, 8), AT(length, 16, 8), AT(source, 24, 8), AT(target, 32, 8));
  OA_EXPECT_LAYOUT(oa_sort_extension, 24, AT(struct_size, 0, 4), AT(context, 8, 8),
                   AT(sort, 16, 8));
  expect_bits("oa_sort_flag", {OA_SORT_DESCENDING, OA_SORT_POSITIONS});
  EXPECT_STREQ(OA_SORT_EXTENSION, "sort");
}

TEST(Abi, FlagsKeepTheirBits) {
  expect_bits("oa_kind", {OA_KIND_BOOL, OA_KIND_SIGNED, OA_KIND_UNSIGNED, OA_KIND_FLOAT});
  expect_bits("oa_contiguity", {OA_C_CONTIGUOUS, OA_FORTRAN_CONTIGUOUS});
  expect_bits("oa_source_flag",
              {OA_SOURCE_USES_BARRIERS, OA_SOURCE_USES_GROUPS, OA_SOURCE_USES_ATOMICS,
               OA_SOURCE_NO_CONTRACTION, OA_SOURCE_RELAXED_MATH, OA_SOURCE_PRINTS});
  expect_bits("oa_device_flag",
              {OA_DEVICE_HOST, OA_DEVICE_EXACT_FLOAT32, OA_DEVICE_NEEDS_COMPILER, OA_DEVICE_WRAPS});
}

TEST(Abi, ConstantsKeepTheirValues) {
  EXPECT_EQ(OA_ABI_MAJOR, 1);
  EXPECT_EQ(OA_OP_FIRST_STRUCTURAL, 0x1000);
  EXPECT_EQ(OA_MAX_AXES, 64);
  EXPECT_EQ(OA_NONE, -1);
  EXPECT_EQ(OA_DYNAMIC, INT64_MIN);
  EXPECT_EQ(OA_EXCLUSIVE, 1);
  EXPECT_EQ(OA_FIRST_USER_TYPE, 0x80);
  EXPECT_EQ(OA_MAX_USER_TOTAL_BYTES, 144);
  EXPECT_EQ(sizeof(oa_scalar), 8);
  EXPECT_EQ(sizeof(oa_status), 4);
}

}  // namespace
