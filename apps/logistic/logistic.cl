// Ten rounds of the logistic map modulo a prime. T is the integer type. The products need 64 bits:
// with int they wrap, in the same way on every backend.

#define MU 22
#define P 6700417

T advance(T x) { return MU * x * (x + 1) % P; }

__kernel void loop(int n, __global const T* input, __global T* output) {
  const int i = get_global_id(0);
  if (i >= n) return;
  T x = input[i];
  for (int round = 0; round < 10; ++round) x = advance(x);
  output[i] = x;
}

__kernel void unrolled(int n, __global const T* input, __global T* output) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const T halfway = advance(advance(advance(advance(advance(input[i])))));
  output[i] = advance(advance(advance(advance(advance(halfway)))));
}
