// The timed grid kernels as a CUDA programmer writes them: the same steps, with 32-bit indices from
// blockIdx and threadIdx.
#define KERNEL extern "C" __global__ void
#define GLOBAL_ID(axis) (blockIdx.axis * blockDim.axis + threadIdx.axis)

KERNEL saxpy(float a, const float* __restrict__ x, float* __restrict__ y, int n) {
  int i = GLOBAL_ID(x);
  if (i < n) y[i] = a * x[i] + y[i];
}

KERNEL five_point(const float* old, float* next, int width, int height) {
  int x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    int at = y * width + x;
    next[at] =
        0.5f * old[at] + 0.125f * (old[at - 1] + old[at + 1] + old[at - width] + old[at + width]);
  }
}

KERNEL naive_product(const float* a, const float* b, float* c, int rows, int inner, int columns) {
  int column = GLOBAL_ID(x), row = GLOBAL_ID(y);
  if (row >= rows || column >= columns) return;
  float sum = 0.0f;
  for (int k = 0; k < inner; k++) sum += a[row * inner + k] * b[k * columns + column];
  c[row * columns + column] = sum;
}

KERNEL __launch_bounds__(TILE* TILE)
    tiled_product(const float* a, const float* b, float* c, int rows, int inner, int columns) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
  float sum = 0.0f;
  for (int start = 0; start < inner; start += TILE) {
    a_tile[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0.0f;
    b_tile[y][x] = start + y < inner && column < columns ? b[(start + y) * columns + column] : 0.0f;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}

__device__ float normal_below(float x) {
  float t = 1.0f / (1.0f + 0.2316419f * fabsf(x));
  float series =
      t * (0.319381530f +
           t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  float tail = 0.3989422804f * expf(-0.5f * x * x) * series;
  return x > 0 ? 1.0f - tail : tail;
}

KERNEL black_scholes(const float* spot, const float* strike, const float* years, float* call,
                     float* put, float rate, float volatility) {
  unsigned i = GLOBAL_ID(x);
  float spread = volatility * sqrtf(years[i]);
  float d1 =
      (logf(spot[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
  float present = strike[i] * expf(-rate * years[i]);
  float price = spot[i] * normal_below(d1) - present * normal_below(d1 - spread);
  put[i] = price + present - spot[i];
  call[i] = price;
}

// With `HasW` the fourth lane is computed, as the operators of OpenCL C do when it is stored.
template <bool HasW>
__device__ void add_pull(float4& total, float4 on, float4 by, float softening) {
  float x = by.x - on.x, y = by.y - on.y, z = by.z - on.z;
  float inverse = rsqrtf(x * x + y * y + z * z + softening);
  float scale = by.w * inverse * inverse * inverse;
  total.x += scale * x;
  total.y += scale * y;
  total.z += scale * z;
  if (HasW) total.w += scale * 0.0f;
}

KERNEL direct_forces(const float4* bodies, float4* accelerations, int n, float softening) {
  int i = GLOBAL_ID(x);
  float4 self = bodies[i], total = {};
  for (int j = 0; j < n; j++) add_pull<true>(total, self, bodies[j], softening);
  accelerations[i] = total;
}

KERNEL tiled_forces(const float4* bodies, float4* accelerations, int n, float softening) {
  extern __shared__ float4 neighbours[];
  size_t lane = threadIdx.x, width = blockDim.x;
  float4 self = bodies[GLOBAL_ID(x)], total = {};
  for (size_t start = 0; start < n; start += width) {
    neighbours[lane] = bodies[start + lane];
    __syncthreads();
    for (size_t j = 0; j < width; j++) add_pull<false>(total, self, neighbours[j], softening);
    __syncthreads();
  }
  accelerations[GLOBAL_ID(x)] = total;
}

KERNEL modular_rounds(const long* start, long* end, long mu, long p, int rounds) {
  unsigned i = GLOBAL_ID(x);
  long x = start[i];
  for (int r = 0; r < rounds; r++) x = mu * x * (x + 1) % p;
  end[i] = x;
}

KERNEL global_histogram(const unsigned char* bytes, unsigned* bins, unsigned n) {
  unsigned i = GLOBAL_ID(x);
  if (i < n) atomicAdd(&bins[bytes[i]], 1);
}

KERNEL local_histogram(const unsigned char* bytes, unsigned* bins, unsigned n) {
  __shared__ unsigned counts[256];
  for (unsigned bin = threadIdx.x; bin < 256; bin += blockDim.x) counts[bin] = 0;
  __syncthreads();
  for (unsigned i = GLOBAL_ID(x); i < n; i += gridDim.x * blockDim.x)
    atomicAdd(counts + bytes[i], 1);
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < 256; bin += blockDim.x) {
    if (counts[bin]) atomicAdd(bins + bin, counts[bin]);
  }
}

KERNEL row_product(const int* __restrict__ starts, const int* __restrict__ columns,
                   const float* __restrict__ values, const float* __restrict__ x,
                   float* __restrict__ y, int rows) {
  int row = GLOBAL_ID(x);
  if (row < rows) {
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
    y[row] = sum;
  }
}

KERNEL transpose(const float* input, float* output, int width, int height) {
  __shared__ float tile[TILE * (TILE + 1)];
  int lx = threadIdx.x, ly = threadIdx.y;
  int x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x < width && y < height) tile[ly * (TILE + 1) + lx] = input[y * width + x];
  __syncthreads();
  x = blockIdx.y * TILE + lx;
  y = blockIdx.x * TILE + ly;
  if (x < height && y < width) output[y * height + x] = tile[lx * (TILE + 1) + ly];
}

KERNEL tree_sum(const float* values, float* sums, unsigned n) {
  extern __shared__ float partial[];
  unsigned lane = threadIdx.x, i = GLOBAL_ID(x);
  partial[lane] = i < n ? values[i] : 0;
  __syncthreads();
  for (unsigned width = blockDim.x / 2; width > 0; width >>= 1) {
    if (lane < width) partial[lane] += partial[lane + width];
    __syncthreads();
  }
  if (lane == 0) sums[blockIdx.x] = partial[0];
}
