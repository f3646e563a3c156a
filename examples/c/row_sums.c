/* The sums of the squares in each row of a matrix, through the C interface. */
#include <omniarray/omniarray.h>
#include <stdio.h>
#include <stdlib.h>

static void check(oa_result result) {
  if (result == OA_SUCCESS) return;
  fprintf(stderr, "%s\n", oa_last_error());
  exit(1);
}

int main(void) {
  const float matrix[2][3] = {{1, 2, 3}, {4, 5, 6}};
  const int64_t shape[] = {2, 3};
  oa_array *x, *squares, *sums;
  check(oa_array_from_host(matrix, sizeof matrix, OA_FLOAT32, 2, shape, &x));
  check(oa_apply1("square", x, &squares));

  oa_values* arguments; /* sum(squares, axis=1) */
  check(oa_values_new(&arguments));
  check(oa_values_add_array(arguments, NULL, squares));
  check(oa_values_add_int(arguments, "axis", 1));
  check(oa_apply("sum", arguments, &sums));

  float result[2];
  check(oa_array_to_host(sums, result, sizeof result)); /* one kernel runs here */
  printf("%g %g\n", result[0], result[1]);

  oa_values_free(arguments);
  oa_array_free(sums);
  oa_array_free(squares);
  oa_array_free(x);
  return 0;
}
