// The CRC-32 of each page, read as words and taken half a byte at a time.
#define SHIFT(c) ((c) >> 1 ^ ((c)&1 ? 0xEDB88320u : 0))
#define ENTRY(n) SHIFT(SHIFT(SHIFT(SHIFT(n##u))))
#define FOUR(a, b, c, d) ENTRY(a), ENTRY(b), ENTRY(c), ENTRY(d)

__constant uint table[] = {FOUR(0, 1, 2, 3), FOUR(4, 5, 6, 7), FOUR(8, 9, 10, 11),
                           FOUR(12, 13, 14, 15)};

__kernel void page_checksums(__global const uchar* bytes, uint page_bytes, __global uint* sums) {
  __global const uint* word = (__global const uint*)(bytes + get_global_id(0) * page_bytes);
  __global const uint* const end = word + page_bytes / sizeof(uint);
  uint crc = ~0u;
  for (; word != end; ++word) {
    uchar4 four = as_uchar4(*word);
    uchar each[] = {four.s0, four.s1, four.s2, four.s3};
    for (uint k = 0; k < sizeof each; ++k) {
      crc ^= each[k];
      crc = table[crc & 15] ^ crc >> 4;
      crc = table[crc & 15] ^ crc >> 4;
    }
  }
  sums[get_global_id(0)] = ~crc;
}
