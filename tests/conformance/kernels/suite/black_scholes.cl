// Prices of European options.
#define INVERSE_ROOT_2PI 0.3989422804f

// The normal distribution function, within 7.5e-8 (Abramowitz and Stegun, 26.2.17).
float normal_below(float x) {
  float t = 1.0f / (1.0f + 0.2316419f * fabs(x));
  float series =
      t * (0.319381530f +
           t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  float tail = INVERSE_ROOT_2PI * exp(-0.5f * x * x) * series;
  return x > 0 ? 1.0f - tail : tail;
}

__kernel void black_scholes(__global const float* spot, __global const float* strike,
                            __global const float* years, __global float* call, __global float* put,
                            float rate, float volatility) {
  size_t i = get_global_id(0);
  float spread = volatility * sqrt(years[i]);
  float d1 =
      (log(spot[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
  float present = strike[i] * exp(-rate * years[i]);
  float price = spot[i] * normal_below(d1) - present * normal_below(d1 - spread);
  put[i] = price + present - spot[i];
  call[i] = price;
}
