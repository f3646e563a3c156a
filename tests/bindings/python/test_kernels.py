import gc
import threading
import weakref

import numpy as np
import pytest

import omniarray as oa

# It returns 1 once another thread has set the flag, or 0 after about ten seconds.
WAIT_FOR_FLAG = """
#include <unistd.h>
int wait_for(volatile int* flag) {
  flag[1] = 1;
  for (int n = 0; n < 10000 && !flag[0]; ++n) usleep(1000);
  return flag[0];
}"""


def test_patterns():
    x = oa.arange(1, 5, dtype=oa.float32)
    oa.ElementwiseKernel("float* x, float k", "x[i] *= k;")(x, 2)
    oa.ScanKernel("float", "0", "a + b")(x)
    assert x.tolist() == [2, 6, 12, 20]
    rows = oa.ReductionKernel("const float* x", "float", "0", "x[i] * x[i]", "a + b", axis=1)
    assert rows(oa.reshape(x, (2, 2))).tolist() == [40, 544]


def test_a_grid_kernel_takes_numpys_memory():
    kernel = oa.GridKernel("""
        typedef struct { float scale; int shift; } Rule;
        kernel void f(global const float* a, global float* b, Rule rule, local float* room) {
          room[get_local_id(0)] = a[get_global_id(0)];
          barrier(CLK_LOCAL_MEM_FENCE);
          b[get_global_id(0)] = room[1 - get_local_id(0)] * rule.scale + rule.shift;
        }""")
    a, b = np.arange(4, dtype=np.float32), np.zeros(4, np.float32)
    rule = oa.by_value(np.array((2, 1), "f4,i4"))
    event = kernel(4, oa.in_(a), oa.out(b), rule, oa.local_memory(8), group=2)
    assert b.tolist() == [3, 1, 7, 5]
    assert event.is_done()
    with pytest.raises(TypeError, match="inout"):
        kernel(4, oa.in_(a), b, rule, oa.local_memory(8))
    with pytest.raises(TypeError, match="float64"):
        kernel(4, oa.in_(np.ones(4)), oa.out(b), rule, oa.local_memory(8))
    with pytest.raises(ValueError, match="contiguous"):
        oa.out(b[::2])


def test_a_mistake_in_source_gives_its_place():
    with pytest.raises(oa.CompileError, match="source:2"):
        oa.GridKernel("kernel void f(global int* x) {\n x[0] = missing; }")(
            1, oa.zeros(1, dtype=oa.int32)
        )


def test_other_threads_run_during_a_call():
    flags = np.zeros(2, np.int32)

    def answer():
        while not flags[1]:
            pass
        flags[0] = 1

    threading.Thread(target=answer, daemon=True).start()
    assert oa.NativeFunction(WAIT_FOR_FLAG, "wait_for")(oa.inout(flags)) == 1


def test_a_callback_gets_the_event_and_its_error_is_kept():
    flags = np.zeros(2, np.int32)
    event = oa.NativeFunction(WAIT_FOR_FLAG, "wait_for").launch(oa.inout(flags), blocking=False)
    seen = []
    event.then(lambda done: seen.append(done.wait() + int(oa.sum(oa.arange(3)))))
    failed = event.then(lambda done: {}["missing"])
    assert not event.is_done()
    flags[0] = 1
    for _ in range(2):
        with pytest.raises(KeyError, match="missing"):
            failed.wait()
    assert seen == [4]


def test_a_callbacks_error_does_not_pin_its_caller():
    def wait_and_fail():
        local = np.ones(1, np.int32)
        event = oa.NativeFunction("void f(void) {}", "f").launch().then(lambda done: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            event.wait()
        return weakref.ref(local)

    watch = wait_and_fail()
    gc.collect()
    assert watch() is None


def test_pending_work_keeps_its_memory_and_ends_before_exit(run_python):
    ended = run_python("""
        import numpy, omniarray as oa
        slow = oa.NativeFunction(
            "#include <unistd.h>\\nint last(const int* x) { usleep(50000); return x[999999]; }",
            "last")
        event = slow.launch(oa.in_(numpy.arange(10**6, dtype="i4")), blocking=False)
        event.then(lambda done: print(done.wait()))
        alive = oa.from_dlpack(numpy.ones(3))
    """)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "999999\n", "")


def test_kernels_compile_in_a_process_that_ignores_its_children(run_python, tmp_path, monkeypatch):
    monkeypatch.setenv("OMNIARRAY_CACHE_DIR", str(tmp_path / "ours"))
    monkeypatch.setenv("POCL_CACHE_DIR", str(tmp_path / "pocl"))
    ended = run_python("""
        import os, signal, omniarray as oa
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        x = oa.arange(3)
        oa.ElementwiseKernel("long* x", "x[i] *= 2;")(x)
        try:
            os.waitpid(os.posix_spawn("/bin/true", ["true"], {}), 0)
        except ChildProcessError:
            print(x, "still ignored")
    """)
    assert (ended.returncode, ended.stdout) == (0, "[0 2 4] still ignored\n"), ended.stderr
