typedef int number;

TEST(integer_operators) {
  const int one = zero + 1, big = INT_MAX + zero, lowest = INT_MIN + zero;

  /* A count is taken modulo the width of the promoted left operand. */
  EXPECT(one << 33, 2);
  EXPECT(one << (zero + 33), 2);
  EXPECT(one << 30 + 3, 2);
  EXPECT(1 << -one * 31, 2);
  EXPECT(-64 >> (zero + 34), -16);
  EXPECT((long)one << (zero + 33), 8589934592);
  EXPECT((ulong)one << (zero + 65), 2);
  EXPECT((uchar)one << (zero + 9), 512);
  EXPECT(0x80000000u >> (zero + 63), 1);
  int shifted = 3;
  shifted <<= zero + 34;
  EXPECT(shifted, 12);
  shifted >>= 33;
  EXPECT(shifted, 6);
  int table[1 << 1 + 1];
  EXPECT(sizeof table, 16);

  /* Signed arithmetic wraps. */
  EXPECT(big + 1 > big, 0);
  EXPECT(lowest - 1 < lowest, 0);
  const int x = zero + 10000;
  EXPECT(x * x * 22 % 6700417, -2094967296 % 6700417);
  EXPECT(big * 2 / 2, -1);
  EXPECT(-lowest < 0, 1);
  EXPECT((long)(big + one), -2147483648L);
  EXPECT((LONG_MAX + zero) + 1 < 0, 1);
  int counter = big;
  EXPECT(++counter < big, 1);
  counter--;
  EXPECT(counter > lowest + 5, 1);
  counter += 1;
  EXPECT(counter < big, 1);
  int doublings = 0;
  for (int i = one; i > 0; i += i) ++doublings;
  EXPECT(doublings, 31);
  const ushort wide = 65535 + zero;
  EXPECT(wide * wide < 0, 1);

  /* Division keeps its grouping and its types. */
  EXPECT(-7 / (zero + 2), -3);
  EXPECT(-7 % (zero + 2), -1);
  EXPECT(7 / -one, -7);
  EXPECT(100 / (zero + 5) / (zero + 2), 10);
  EXPECT(100 * 3 % (zero + 7) * 2, 12);
  EXPECT(-1 / (zero + 2u), 2147483647);
  EXPECT(UINT_MAX / (UINT_MAX + zero), 1);
  EXPECT(7 / (float)(zero + 2) * 2, 7);
  short narrow = 100;
  narrow /= zero + 3;
  narrow %= zero + 7;
  narrow *= 1.5f;
  EXPECT(narrow, 7);

  /* What looks like an operator may be a cast or a declaration. */
  number* pointer = &counter, *other = table;
  *pointer = 6;
  EXPECT((number) - one * *pointer, -6);
  EXPECT((counter) - one, 5);
  EXPECT(sizeof(number) * *pointer, 24);
  EXPECT(other + 3 - table, 3);
  EXPECT(counter++ - - -one, 5);
  EXPECT(-(*pointer)--, -7);
  {
    const int number = 3;
    EXPECT((number) * 2 << (number) + 30, 12);
  }

  EXPECT((char)(200 + zero), -56);
  EXPECT(sizeof(long), 8);
  EXPECT(abs(lowest) > 0, 1);
  EXPECT(abs(zero - 3) - 4 > 0, 1);
}
