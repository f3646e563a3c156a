// Constants that the compiler behind the preprocessor knows. They stay words, and a value here is
// only for #if. One that names itself has no value there.
#define CHAR_BIT 8
#define CHAR_MAX 127
#define CHAR_MIN (-128)
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-2147483647 - 1)
#define UINT_MAX 0xffffffffU
#define LONG_MAX 0x7fffffffffffffffL
#define LONG_MIN (-0x7fffffffffffffffL - 1)
#define ULONG_MAX 0xffffffffffffffffUL

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2

#define FLT_DIG 6
#define FLT_MANT_DIG 24
#define FLT_MAX_10_EXP 38
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MIN_EXP (-125)
#define FLT_RADIX 2
#define FLT_MAX FLT_MAX
#define FLT_MIN FLT_MIN
#define FLT_EPSILON FLT_EPSILON
#define MAXFLOAT MAXFLOAT
#define HUGE_VALF HUGE_VALF
#define INFINITY INFINITY
#define NAN NAN
#define FP_ILOGB0 FP_ILOGB0
#define FP_ILOGBNAN FP_ILOGBNAN
#define M_E_F M_E_F
#define M_LOG2E_F M_LOG2E_F
#define M_LOG10E_F M_LOG10E_F
#define M_LN2_F M_LN2_F
#define M_LN10_F M_LN10_F
#define M_PI_F M_PI_F
#define M_PI_2_F M_PI_2_F
#define M_PI_4_F M_PI_4_F
#define M_1_PI_F M_1_PI_F
#define M_2_PI_F M_2_PI_F
#define M_2_SQRTPI_F M_2_SQRTPI_F
#define M_SQRT2_F M_SQRT2_F
#define M_SQRT1_2_F M_SQRT1_2_F

#ifdef cl_khr_fp64
#define DBL_DIG 15
#define DBL_MANT_DIG 53
#define DBL_MAX_10_EXP 308
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MIN_EXP (-1021)
#define DBL_MAX DBL_MAX
#define DBL_MIN DBL_MIN
#define DBL_EPSILON DBL_EPSILON
#define HUGE_VAL HUGE_VAL
#define M_E M_E
#define M_LOG2E M_LOG2E
#define M_LOG10E M_LOG10E
#define M_LN2 M_LN2
#define M_LN10 M_LN10
#define M_PI M_PI
#define M_PI_2 M_PI_2
#define M_PI_4 M_PI_4
#define M_1_PI M_1_PI
#define M_2_PI M_2_PI
#define M_2_SQRTPI M_2_SQRTPI
#define M_SQRT2 M_SQRT2
#define M_SQRT1_2 M_SQRT1_2
#endif
