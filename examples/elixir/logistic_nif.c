/* Rounds of the logistic map over a binary of int64, as a NIF on a dirty scheduler. */
#include <erl_nif.h>
#include <omniarray/omniarray.h>
#include <string.h>

/* Replaces `*x` by function(*x, array), or by function(*x, number) if `array` is null. */
static int update(const char* function, oa_array** x, const oa_array* array, int64_t number) {
  oa_values* values = NULL;
  oa_array* old = *x;
  const int failed = oa_values_new(&values) || oa_values_add_array(values, NULL, old) ||
                     (array ? oa_values_add_array(values, NULL, array)
                            : oa_values_add_int(values, NULL, number)) ||
                     oa_apply(function, values, x);
  oa_values_free(values);
  if (!failed) oa_array_free(old);
  return failed;
}

/* x = 22 * x * (x + 1) % 6700417 */
static int advance(oa_array** x) {
  oa_array* next = NULL;
  const int failed = oa_apply1("copy", *x, &next) || update("add", &next, NULL, 1) ||
                     update("multiply", x, NULL, 22) || update("multiply", x, next, 0) ||
                     update("remainder", x, NULL, 6700417);
  oa_array_free(next);
  return failed;
}

static ERL_NIF_TERM text(ErlNifEnv* env, const char* characters) {
  ERL_NIF_TERM binary;
  const size_t size = strlen(characters);
  memcpy(enif_make_new_binary(env, size, &binary), characters, size);
  return binary;
}

static ERL_NIF_TERM iterate(ErlNifEnv* env, int count, const ERL_NIF_TERM terms[]) {
  ErlNifBinary input;
  unsigned rounds;
  if (count != 2 || !enif_inspect_binary(env, terms[0], &input) ||
      !enif_get_uint(env, terms[1], &rounds)) {
    return enif_make_badarg(env);
  }
  const int64_t size = (int64_t)input.size / 8;
  oa_array* x = NULL;
  oa_device* device;
  const char* id;
  ERL_NIF_TERM output;
  int failed = oa_array_from_host(input.data, input.size, OA_INT64, 1, &size, &x);
  for (; rounds > 0 && !failed; --rounds) failed = advance(&x);
  failed = failed ||
           oa_array_to_host(x, enif_make_new_binary(env, input.size, &output), input.size) ||
           oa_array_device(x, &device) || oa_device_text(device, "id", &id);
  oa_array_free(x);
  return failed ? enif_make_tuple2(env, enif_make_atom(env, "error"), text(env, oa_last_error()))
                : enif_make_tuple3(env, enif_make_atom(env, "ok"), output, text(env, id));
}

static ErlNifFunc functions[] = {{"iterate", 2, iterate, ERL_NIF_DIRTY_JOB_CPU_BOUND}};
ERL_NIF_INIT(Elixir.Logistic, functions, NULL, NULL, NULL, NULL)
