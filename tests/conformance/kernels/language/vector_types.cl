typedef float4 colour;
typedef struct { int lo, hi[2]; float2 xy; int4 even; } Range;
__constant int4 corners[] = {(int4)(1, 2, 3, 4), {5, 6, 7, 8}, (int4)(9)};

int4 reversed(int4 v) { return v.wzyx; }
int next(int* calls) { return ++*calls; }

TEST(vector_types) {
  const int one = zero + 1;

  EXPECT(DIGITS4((float4)(one, 2, 3, 4)), 1234);
  EXPECT(DIGITS4((colour)((float2)(1, 2), one, 4.0f)), 1214);
  EXPECT(DIGITS4((const int4)(one)), 1111);
  EXPECT(DIGITS4((int4)one + (int4)2), 3333);
  EXPECT(DIGITS4((int4)(short)(one + 1)), 2222);
  EXPECT(DIGITS4(((int4){4, 3, 2, one})), 4321);
  EXPECT((int4)(5, 6, 7, 8).z, 7);
  EXPECT(DIGITS4(corners[one]) + DIGITS4(corners[2]), 5678 + 9999);
  EXPECT(sizeof(float3) + sizeof(char3) + sizeof(double16), 16 + 4 + 128);
  EXPECT(vec_step(float3) + vec_step(corners[0].xy) + vec_step(int), 4 + 2 + 1);
  int calls = 0;
  EXPECT(DIGITS4(corners[0]) + ((int4)(next(&calls))).w, 1235);
  EXPECT(calls, 1);
  const int3 ordered = (int3)(next(&calls), next(&calls), next(&calls));
  EXPECT(DIGITS3(ordered), 234);

  int4 v = {1, 2, 3, 4};
  const int16 all16 = (int16)(v, v + 4, (int8)(v.wzyx, 0, 1, v.xx));
  EXPECT(DIGITS4(v.xxwy), 1142);
  EXPECT(DIGITS3(reversed(v).s123), 321);
  EXPECT(DIGITS4(all16.s7aBF), 8211);
  EXPECT(DIGITS4(all16.lo.odd), 2468);
  EXPECT(DIGITS2(all16.even.hi.lo), 42);
  EXPECT(v.xyz.lo.y + v.lo.hi, 4);
  v.xy = v.yx;
  EXPECT(DIGITS4(v), 2134);
  v.hi += (int2)(1, 2), calls = v.w;
  EXPECT(DIGITS4(v) * 10 + calls, 21466);
  v.odd.x = 9;
  (v.even).hi -= 1;
  ++v.lo.lo;
  v.s3--;
  EXPECT(DIGITS4(v), 3935);
  v.zw = v.xy = 7;
  v.wx *= (int2)(0, 1);
  v.yz >>= 1;
  EXPECT(DIGITS4(v), 7330);
  int4 list[2] = {v, v}, *cursor = list;
  (*cursor++).lo = 1;
  cursor[0].s2 = 5;
  EXPECT(DIGITS4(list[0]) * 10000 + DIGITS4(list[1]), 11307350);

  EXPECT(cursor--->yz.y, 5);
  EXPECT(cursor - list, 0);
  const float8 wide = sqrt(convert_float8(all16.lo * all16.lo));
  EXPECT(DIGITS4((wide > 4 ? wide : 1 + wide).odd), 3568);

  /* A struct's members may have the names of swizzles. */
  Range range = {1, {2, 3}, (float2)(4, 5), (int4)(6)}, *to_range = &range;
  range.lo += to_range->hi[1];
  to_range->xy.yx = range.xy;
  range.even.even = range.lo;
  EXPECT(DIGITS2(range.xy) * 10000 + DIGITS4(to_range->even), 544646);

  const int4 a = (int4)(1, 2, 3, 4) * one;
  const float4 f = convert_float4(a);
  EXPECT(DIGITS4(a > 2), -11);
  EXPECT(DIGITS4(f == 2.0f), -100);
  EXPECT(sizeof((double2)(1) < 2) + sizeof((uchar4)(1) != (uchar4)(2)), 16 + 4);
  EXPECT(DIGITS4(!(a & 1)), -101);
  EXPECT(DIGITS4(a - 1 && a - 4), -110);
  EXPECT(DIGITS4((a & 4) || (a == 1)), -1001);
  EXPECT(DIGITS4(a > 2 ? a : 9), 9934);
  EXPECT(DIGITS4(f < 2 ? f : f > 3 ? f * 2 : 0.0f), 1008);
  /* Only the highest bit of a lane chooses. */
  EXPECT(DIGITS4(a - 2 ? a : (int4)(0)), 1000);
  EXPECT(a.x > 5 ? next(&calls) : a.s1 > 1 ? 7 : next(&calls), 7);
  EXPECT(calls, 6);
  EXPECT(DIGITS4(one ? a : a.wzyx), 1234);
  EXPECT(any(a > 3) * 10 + all(a > 3), 10);
  EXPECT(DIGITS4(12 / a % 5), 2143);
  EXPECT(DIGITS4(-~a), 2345);
  EXPECT(DIGITS4((int4)(1) << a + 31), 1248);
  EXPECT(((uchar2)(one) << (uchar2)(9)).y, 2);
  EXPECT(((char2)(127) + (char2)(one)).x, -128);
  EXPECT(signbit(-(float2)(zero)).x, -1);
  EXPECT(DIGITS4(shuffle(a, (uint4)(3, 4, 1, 1))), 4122);
  EXPECT(DIGITS2(shuffle2(a, a + 4, (uint2)(5, 8))), 61);
  EXPECT(DIGITS4(select(a, a + 4, (uint4)(0, 1, -1, 0x80000000))), 1278);
  EXPECT(select(1, 2, one), 2);
  EXPECT(as_uint(as_uchar4(0x01020304 + zero).wzyx), 0x04030201);
  EXPECT(as_int(1.0f + zero), 0x3F800000);
  EXPECT(DIGITS3(cross(f.xyz, f.wyx) * (float3)(-1, 1, -1)), 400 + 110 + 6);
  EXPECT(dot(f, f), 30);
  EXPECT(round(distance(f.xy, (float2)(4, 6)) + 10 * normalize(f.zw).y + fast_length(f.zw)), 18);
  EXPECT(round(length(f.zw * 0x1p100f) * 0x1p-100f + length(f.zw * 0x1p-100f) * 0x1p100f), 10);
  EXPECT(DIGITS4(clamp(f, 2.0f, 3.0f)) + DIGITS4(max(a, 3)), 2233 + 3334);

  float memory[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  vstore2(vload3(1, memory).zx, 0, memory + 1);
  EXPECT(DIGITS4(vload4(0, memory + 1)), 5334);
  volatile int2 shaky = a.xy;
  shaky = a.zw;
  const int2 steady = shaky;
  EXPECT(DIGITS2(steady + shaky * 2 - shaky), 68);
}
