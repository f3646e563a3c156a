/* Moves each of k centres to the mean of the points that have its label, and returns how many
   moved. One that has no points stays where it is. */
#include <stdint.h>

int update_centres(int64_t n, int d, int k, const float points[n][d], const int64_t labels[n],
                   float centres[k][d]) {
  double sums[k * d];
  int64_t counts[k];
  for (int i = 0; i < k * d; ++i) sums[i] = 0;
  for (int c = 0; c < k; ++c) counts[c] = 0;

#pragma omp parallel for reduction(+ : sums[ : k * d], counts[ : k])
  for (int64_t i = 0; i < n; ++i) {
    ++counts[labels[i]];
    for (int j = 0; j < d; ++j) sums[labels[i] * d + j] += points[i][j];
  }

  int moved = 0;
  for (int c = 0; c < k; ++c) {
    if (counts[c] == 0) continue;
    int differs = 0;
    for (int j = 0; j < d; ++j) {
      const float mean = sums[c * d + j] / counts[c];
      differs |= mean != centres[c][j];
      centres[c][j] = mean;
    }
    moved += differs;
  }
  return moved;
}
