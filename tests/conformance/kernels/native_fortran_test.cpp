// Native functions in Fortran.
#include "native.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

using FortranCalls = NativeTest<Language::fortran>;
OA_INSTANTIATE_FOR_BACKENDS(FortranCalls);
using FortranSources = NativeTest<Language::fortran>;
OA_INSTANTIATE_FOR_SERIAL(FortranSources);

TEST_P(FortranCalls, AnExternalSubroutineTakesScalarsByReference) {
  const NativeFunction axpy(R"(
    SUBROUTINE Axpy(n, a, x, y, last)
      real, intent(in) :: x(n)
      real y(*)
      real(8), intent(out) :: last
      !$omp parallel do
      do i = 1, n
        y(i) = a * x(i) + y(i)
      end do
      last = y(n)
    END)",
                            "AXPY", in_fortran);
  const Array x = arange(4, float32);
  const Array y = ones({4}, float32);
  std::vector<double> last(1);
  axpy(4, 10, x, y, out(last));
  EXPECT_TRUE(holds(y, {1, 11, 21, 31}));
  EXPECT_EQ(last[0], 31);
  OA_EXPECT_ERROR(axpy(4, 10, out(x), y, out(last)), ValueError, "'x'", "never written");
  OA_EXPECT_ERROR(axpy(4, 10, x, y, in(last)), ValueError, "'last'", "is written");
  OA_EXPECT_ERROR(axpy(4, 10, x, ones({4}, float64), out(last)), TypeError, "'y'", "real(4)");
}

constexpr const char* procedures = R"(
  module shapes
    use iso_c_binding
    implicit none
    type :: body
      integer(2) :: tag
      real(8) :: place(0:1, 2)
    end type
  contains
    function weigh(n, bodies, one, twice) result(total)
      integer(c_size_t), value :: n
      type(body), intent(in) :: bodies(n)
      type(body), value :: one
      logical, intent(in) :: twice
      real(KIND) :: total
      total = merge(2, 1, twice) * (sum(bodies%place(1, 2)) + one%tag)
    end function
    logical function is_odd(n) bind(c, name="IsOdd")
      integer(c_int), value :: n
      is_odd = mod(n, 2) /= 0
    end function
    subroutine row_sums(x, sums)
      real, intent(in) :: x(:, :)
      real, intent(out) :: sums(0:)
      sums = sum(x, 2)
    end subroutine
    subroutine bound_row_sums(x, sums) bind(c)
      real(c_float), intent(in) :: x(:, :)
      real(c_float), intent(out) :: sums(:)
      sums = sum(x, 2)
    end subroutine
  end module)";

NativeFunction procedure(const std::string& name) {
  return {procedures, name, {.language = Language::fortran, .options = "-DKIND=8"}};
}

TEST_P(FortranCalls, ModuleFunctionsTakeValuesAndDerivedTypes) {
  struct Body {
    std::int16_t tag;
    std::array<double, 4> place;
  };
  const std::vector<Body> bodies{{1, {0, 0, 0, 0.25}}, {2, {9, 9, 9, 100}}};
  EXPECT_EQ(procedure("weigh")(2, in(bodies), by_value(bodies[1]), true).value<double>(), 204.5);
  EXPECT_EQ(procedure("IsOdd")(3).outcome().value->value(), Scalar(true).value());
}

TEST_P(FortranCalls, AnAssumedShapeTakesAnyView) {
  const Array x = reshape(arange(6, float32), {2, 3});
  for (const char* name : {"shapes::row_sums", "bound_row_sums"}) {
    const NativeFunction row_sums = procedure(name);
    const Array sums = zeros({6}, float32);
    row_sums(x, sums[slice(0, 2)]);
    EXPECT_TRUE(holds(sums, {3, 12, 0, 0, 0, 0})) << name;
    row_sums(x.T(), sums[slice(none, none, -2)]);
    EXPECT_TRUE(holds(sums, {3, 7, 0, 5, 0, 3})) << name;
    OA_EXPECT_ERROR(row_sums(x[0], sums).wait(), ShapeError, "'x'", "rank 2", "rank 1");
    OA_EXPECT_ERROR(row_sums(astype(x, int32), sums).wait(), TypeError, "'x'", "float32", "int32");
    OA_EXPECT_ERROR(row_sums(broadcast_to(x[0], {6, 3}), sums).wait(), ValueError, "broadcast");
  }
}

TEST_P(FortranCalls, TheModuleMatchesTheHeader) {
  const NativeFunction describe(R"(
    real(8) function describe(x, facts)
      use omniarray
      type(oa_array_descriptor), intent(in) :: x
      integer(8) :: facts(*)
      real(8), pointer :: values(:)
      facts(1:9) = [integer(8) :: c_sizeof(x), x%rank, x%size, x%item_size, x%dtype, x%contiguity, &
                    x%byte_strides(1:3)]
      facts(10:23) = [oa_max_rank, oa_c_contiguous, oa_fortran_contiguous, oa_bool, oa_int8, &
                      oa_int16, oa_int32, oa_int64, oa_uint8, oa_uint16, oa_uint32, oa_uint64, &
                      oa_float32, oa_float64]
      call c_f_pointer(x%address, values, [x%size])
      describe = sum(values)
    end)",
                                "describe", in_fortran);
  std::vector<std::int64_t> expected{sizeof(oa_array_descriptor),
                                     3,
                                     60,
                                     8,
                                     OA_FLOAT64,
                                     OA_C_CONTIGUOUS,
                                     160,
                                     40,
                                     8,
                                     OA_MAX_RANK,
                                     OA_C_CONTIGUOUS,
                                     OA_FORTRAN_CONTIGUOUS};
  for (int dtype = 0; dtype < OA_DTYPE_COUNT; ++dtype) expected.push_back(dtype);
  std::vector<std::int64_t> facts(expected.size());
  EXPECT_EQ(describe(ones({3, 4, 5}, float64), out(facts)).value<double>(), 60);
  EXPECT_EQ(facts, expected);
}

TEST_P(FortranSources, FixedFormFollowsTheFileNameAndItsIncludes) {
  const ScratchFolder scratch;
  for (const int value : {1, 2}) {
    write_text(scratch.path() / "k.inc", "      PARAMETER (K = " + std::to_string(value) + ")\n");
    const NativeFunction get(
        "C     A comment\n      FUNCTION IGET()\n      INCLUDE 'k.inc'\n      IGET = 10 *\n"
        "     &  K\n      END\n",
        "iget", {.language = Language::fortran, .file_name = scratch.path() / "OLD.F"});
    EXPECT_EQ(get().value<int>(), 10 * value);
  }
}

TEST_P(FortranSources, CommentsMayLookLikeC) {
  const NativeFunction get(R"(
    integer function get()
      get = 1         ! data/*.txt
      get = get + 10  ! */ C:\
      get = get + 100
    end)",
                           "get", in_fortran);
  EXPECT_EQ(get().value<int>(), 111);
}

TEST_P(FortranSources, AnOldModuleFileIsNotUsed) {
  const ScratchFolder scratch;
  const auto with_module = [&](const std::string& value) {
    return "module m\ninteger, parameter :: k = " + value +
           "\nend\nfunction i()\nuse m\ni = k\nend";
  };
  write_text(scratch.path() / "old.f90", with_module("1"));
  const test::Outcome made = Process({"/usr/bin/env", "gfortran", "-fsyntax-only", "-J",
                                      scratch.path(), scratch.path() / "old.f90"},
                                     {})
                                 .finish();
  ASSERT_EQ(made.status, 0) << made.err;
  const std::filesystem::path before = std::filesystem::current_path();
  current_path(scratch.path());
  OA_EXPECT_ERROR(NativeFunction(with_module("2"), "i", in_fortran), CompileError, "m.mod");
  current_path(before);
}

TEST_P(FortranSources, MistakesAreNamed) {
  const auto compile = [](const std::string& source) {
    return NativeFunction(source, "f", in_fortran);
  };
  const auto declare = [&](const std::string& x) {
    return compile("subroutine f(x)\n" + x + "\nend");
  };
  OA_EXPECT_ERROR(declare("  x = = 1"), CompileError, "source:2:");
  OA_EXPECT_ERROR(compile("subroutine g\nend"), CompileError, "no function 'f'", "'g'");
  OA_EXPECT_ERROR(declare("call helper(x)"), CompileError, "undefined symbol 'helper_'");
  OA_EXPECT_ERROR(declare("character(*) x"), CompileError, "'x'", "character");
  OA_EXPECT_ERROR(declare("real, allocatable :: x(:)"), CompileError, "'x'", "allocatable");
  OA_EXPECT_ERROR(declare("real x(..)"), CompileError, "'x'", "assumed rank");
  OA_EXPECT_ERROR(declare("external x"), CompileError, "'x'", "procedure");
  OA_EXPECT_ERROR(declare("real, value, optional :: x"), CompileError, "'x'", "optional");
  OA_EXPECT_ERROR(declare("class(*) x"), CompileError, "'x'", "class");
  OA_EXPECT_ERROR(declare("type t\nsequence\nreal, pointer :: p\nend type\ntype(t) x"),
                  CompileError, "'x'", "type(t)");
  OA_EXPECT_ERROR(compile("subroutine f(*)\nend"), CompileError, "alternate return");
  OA_EXPECT_ERROR(compile("function f()\nreal f(3)\nf = 1\nend"), CompileError, "result");
  OA_EXPECT_ERROR(compile("module m\nprivate\ncontains\nsubroutine f\nend\nend"), CompileError,
                  "public");
}

}  // namespace
}  // namespace omniarray::test
