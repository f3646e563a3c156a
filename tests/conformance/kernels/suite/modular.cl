// Rounds of x = mu x (x + 1) mod p, whose products need 64 bits.
__kernel void modular_rounds(__global const long* start, __global long* end, long mu, long p,
                             int rounds) {
  size_t i = get_global_id(0);
  long x = start[i];
  for (int r = 0; r < rounds; r++) x = mu * x * (x + 1) % p;
  end[i] = x;
}
