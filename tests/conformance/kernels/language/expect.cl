/* Each EXPECT appends its line, the value that it got and the right one. The kernels take `zero`
 * from the host, so that a compiler cannot fold what depends on it. */
#define EXPECT(got, right) \
  (results[++results[0]] = __LINE__, value_ = (long)(got), results[++results[0]] = value_, \
   results[++results[0]] = (right))
/* Lanes as decimal digits. */
#define DIGITS2(v) ((v).x * 10 + (v).y)
#define DIGITS3(v) ((v).x * 100 + (v).y * 10 + (v).z)
#define DIGITS4(v) ((v).x * 1000 + (v).y * 100 + (v).z * 10 + (v).w)
#define TEST(name) __kernel void name(volatile __global long* results, int zero, long value_)
