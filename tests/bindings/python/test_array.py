import copy
import inspect
import pickle
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import omniarray as oa

BINDINGS = Path(__file__).parents[3] / "bindings/python"


def test_expressions_fuse():
    x = oa.asarray(np.ones(1000, np.float32))
    profile = oa.Profile()
    assert float(oa.max(oa.sqrt(x * x + 3) - x)) == 1
    assert profile.report().launches == 1


@pytest.mark.parametrize(
    ("action", "error", "words"),
    [
        (lambda x: x + oa.ones(2), ValueError, "do not broadcast"),
        (lambda x: oa.sum(x, axis=1), oa.AxisError, "axis 1"),
        (lambda x: oa.sum(x, 0, oa.int8), TypeError, "by position"),
        (lambda x: oa.sum(x, axes=0), TypeError, "'axes'"),
        (lambda x: oa.sum(x, axis=0.5), TypeError, "axis must be int, not 0.5"),
        (lambda x: oa.sum(x, axis=2**40), ValueError, "out of range"),
        (lambda x: oa.sin(object()), TypeError, "object"),
        (lambda x: x + "a", TypeError, "unsupported operand"),
        (lambda x: x + 2**70, OverflowError, "64 bits"),
        (lambda x: x.__iadd__(0.5), TypeError, "cannot be stored in int64"),
        (lambda x: x[3], IndexError, "index 3"),
        (lambda x: x[1.0], IndexError, "integer"),
        (lambda x: x[[0, 7]].tolist(), IndexError, "7"),
        (lambda x: x.__delitem__(0), TypeError, "set to"),
        (lambda x: bool(x), ValueError, "3 elements"),
        (lambda x: int(x), TypeError, "no axes"),
        (lambda x: oa.ones(2**55).wait(), MemoryError, "out of memory"),
        (lambda x: oa.zeros(1, device="opnemp"), oa.DeviceError, "opnemp"),
        (lambda x: oa.load(Path("/no/such/file")), OSError, "/no/such/file"),
        (lambda x: oa.asarray([[1], [2, 3]]), ValueError, "ragged"),
        (lambda x: oa.asarray([1, [2]]), ValueError, "ragged"),
        (lambda x: oa.asarray([300], dtype=oa.int8), OverflowError, "int8"),
        (lambda x: x.astype(oa.uint8).__setitem__(..., [1, 2, 300]), OverflowError, "uint8"),
        (lambda x: x[None].__imatmul__(x[:, None]), ValueError, "shape of the target"),
        (lambda x: oa.asarray(np.timedelta64(5, "s")), TypeError, "timedelta"),
        (lambda x: x.astype(np.float16), TypeError, "float16 is not"),
        (lambda x: oa.save("/no/such\0file", x), ValueError, "null"),
        (lambda x: oa.random.Generator(-1), ValueError, "seed"),
        (lambda x: oa.asarray(["1"]), TypeError, "str"),
        (lambda x: oa.asarray(np.ones(1, ">f4")), TypeError, ">f"),
        (lambda x: oa.asarray([1], copy=False), ValueError, "copy"),
    ],
)
def test_errors_have_pythons_types(action, error, words):
    x = oa.arange(3)
    with pytest.raises(error, match=words):
        action(x)
    assert x.tolist() == [0, 1, 2]


def test_a_huge_int_is_a_real_beside_reals():
    assert (oa.ones(1) * 2**70).tolist() == [2.0**70]
    assert oa.asarray([2**70], dtype=oa.float32).tolist() == [2.0**70]


def test_numpys_arrays_and_scalars_are_operands():
    x = oa.ones(2, dtype=oa.float32)
    assert (np.arange(2, dtype=np.float32) - x).tolist() == [-1, 0]
    assert (oa.asarray([100], dtype=np.int8) * np.int64(100)).tolist() == [10000]
    assert (np.float64(1e300) * x).tolist() == oa.multiply(x, np.float64(1e300)).tolist()
    assert (np.float32(2) * x).dtype == x.astype(float).astype(np.dtype("f4")).dtype == oa.float32
    assert x[np.True_].shape == (1, 2)
    rows = np.zeros((2, 2))
    for row in rows:
        row += x
    assert rows.tolist() == [[1, 1], [1, 1]]
    assert oa.zeros((np.int64(2), 1)).shape == (2, 1)


def test_asarray_takes_any_layout_and_copies_it():
    a = np.arange(12, dtype=np.int32).reshape(3, 4)
    field = np.zeros(3, [("a", "u1"), ("b", "f8")])["b"]
    for source in (a, a.T, a[::-1, ::2], np.broadcast_to(a, (2, 3, 4)), field):
        x, expected = oa.asarray(source), source.tolist()
        a += 1
        assert x.tolist() == expected
        assert x.device == oa.default_device()
    assert oa.asarray([oa.arange(2), range(2), (5, np.int8(6))]).tolist() == [
        [0, 1],
        [0, 1],
        [5, 6],
    ]


def test_asarray_keeps_exact_values():
    assert int(oa.asarray(np.array([2, 0, 3, 0], "u1").view(bool)[::2]).sum()) == 2
    assert oa.asarray([2**53 + 1, 1.5], dtype=int).tolist() == [2**53 + 1, 1]
    assert oa.asarray(list(np.arange(3, dtype="i2"))).dtype == oa.int16


def test_a_daemon_thread_may_be_at_work_at_exit(run_python):
    ended = run_python("""
        import threading, omniarray as oa
        started = threading.Event()
        def work():
            while True:
                oa.sum(oa.arange(1000, device="serial")).wait()
                started.set()
        threading.Thread(target=work, daemon=True).start()
        started.wait()
    """)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_copies_and_pickles_are_independent():
    x = oa.reshape(oa.arange(6) * 1j, (2, 3)).T
    twins = [copy.copy(x), copy.deepcopy(x), pickle.loads(pickle.dumps(x))]
    expected = x.tolist()
    x += 1
    assert [twin.tolist() for twin in twins] == [expected] * 3
    for thing in (oa.float32, oa.default_device(), oa.sum):
        assert pickle.loads(pickle.dumps(thing)) == thing


def test_a_stored_pickle_still_loads():
    stored = b"\x80\x03comniarray._protocols\nunpickle\n"
    stored += b"X\x05\0\0\0int16K\x02\x85C\x04\x01\0\xfe\xff\x87R."
    x = pickle.loads(stored)
    assert (x.dtype, x.tolist()) == (oa.int16, [1, -2])


def test_an_empty_mask_matches_any_extent():
    assert oa.ones((2, 3, 4))[oa.ones((2, 0), dtype=oa.bool)].shape == (0, 4)


def test_methods_are_numpys():
    a = np.arange(6.0)
    x = oa.asarray(a).reshape(2, 3)
    assert x.astype(oa.int8).sum(0).tolist() == [3, 5, 7]
    assert x.cumsum().tolist() == a.cumsum().tolist()
    assert float(np.var(x, ddof=1)) == np.var(a, ddof=1)
    assert np.max(x, axis=1, keepdims=True).tolist() == [[2], [5]]


def test_text_and_iteration():
    x = oa.reshape(oa.arange(4, dtype=oa.int8), (2, 2))
    assert repr(x) == f"Array([[0 1]\n       [2 3]], dtype=int8, device={x.device})"
    assert f"{x[1, 1] / 2:.2f}" == "1.50"
    assert [row.tolist() for row in x] == [[0, 1], [2, 3]]


def test_a_seed_gives_one_stream():
    ours = oa.random.Generator(7).integers(10, size=(2, 50))
    assert (
        ours.tolist() == oa.random.Generator(7).integers(0, 10, (2, 50), device="serial").tolist()
    )
    assert set(oa.reshape(ours, -1).tolist()) == set(range(10))
    normal = oa.random.Generator(7).normal(5, 2, 10000)
    assert (float(oa.mean(normal)), float(oa.std(normal))) == pytest.approx((5, 2), abs=0.1)


def test_the_namespace_describes_itself():
    info = oa.ones(1).__array_namespace__().__array_namespace_info__()
    assert list(info.dtypes(kind=("bool", "complex floating"))) == [
        "bool",
        "complex64",
        "complex128",
    ]
    assert info.default_device() in info.devices()
    assert str(inspect.signature(oa.flip)) == "(x, /, *, axis=None)"


def test_the_stubs_are_current():
    expected = runpy.run_path(BINDINGS / "tools/stubs.py")["text"]() + "\n"
    assert (BINDINGS / "omniarray/_functions.pyi").read_text() == expected, "run scripts/stubs"


def test_the_manuals_code_runs(run_python):
    manual = (BINDINGS.parents[1] / "docs/python.md").read_text()
    ended = run_python("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)))
    assert (ended.returncode, ended.stdout) == (0, "[0 1 4 9]\n"), ended.stderr


def test_floor_division_with_infinities():
    assert (oa.asarray([oa.inf, -oa.inf, 7]) // 2).tolist() == [oa.inf, -oa.inf, 3]
    assert (1 // oa.asarray([oa.inf, -oa.inf])).tolist() == [0, -1]
