import ctypes
import gc
import weakref

import numpy as np
import pytest

import omniarray as oa

ON_CUDA = oa.default_device().backend == "cuda"


def test_a_result_keeps_its_value_when_imported_memory_changes():
    a = np.ones(3)
    x = oa.from_dlpack(a)
    y = oa.from_dlpack(a) + 1
    a[0] = 5
    assert y.tolist() == [2, 2, 2]
    assert x.tolist() == [5, 1, 1]
    x[1:] *= 3
    assert a.tolist() == [5, 3, 3]


@pytest.mark.parametrize("export", [np.from_dlpack, np.asarray])
def test_a_result_keeps_its_value_when_exported_memory_changes(export):
    x = oa.ones(3, device="serial")
    before = x + 1
    a = export(x)
    after = x + 1
    a[0] = 5
    assert (before.tolist(), after.tolist(), x.tolist()) == ([2, 2, 2], [2, 2, 2], [5, 1, 1])
    x += 1
    del x
    assert a.tolist() == [6, 2, 2]


@pytest.mark.parametrize("share", [oa.from_dlpack, lambda a: oa.asarray(a, copy=False)])
def test_the_owner_lives_as_long_as_the_array(share):
    a = np.arange(4.0)
    watch = weakref.ref(a)
    x = share(a[::-2])
    del a
    gc.collect()
    assert watch() is not None
    assert x.tolist() == [3, 1]
    del x
    oa.synchronize()
    assert watch() is None


def test_a_buffer_without_strides_is_shared():
    memory = (ctypes.c_double * 2 * 2)()
    oa.asarray(memory, copy=False)[1, 0] = 3
    assert [list(row) for row in memory] == [[0, 0], [3, 0]]


def test_a_long_chain_of_loans_is_freed():
    a = np.ones(1)
    watch = weakref.ref(a)
    for _ in range(100_000):
        a = np.from_dlpack(oa.from_dlpack(a, device="serial"))
    del a
    for _ in range(100_000):
        oa.synchronize()
    assert watch() is None


def test_a_composed_function_of_shared_memory_still_fuses():
    z = oa.from_dlpack(np.full(4, 1 + 1j))
    profile = oa.Profile()
    assert (z / z).tolist() == [1] * 4
    assert profile.report().launches <= 5


def test_read_only_memory_stays_so():
    a = np.ones(2)
    a.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        oa.from_dlpack(a)[0] = 0
    assert not np.from_dlpack(oa.broadcast_to(oa.ones(1, device="serial"), 2)).flags.writeable


def test_copies_are_made_only_as_allowed():
    x = oa.arange(3.0)
    a = np.from_dlpack(x, device="cpu", copy=True)
    b = np.array(x)
    a[0] = b[0] = 9
    assert x.tolist() == [0, 1, 2]
    if oa.default_device().offers("native"):
        with pytest.raises(BufferError, match="copy is False"):
            np.from_dlpack(x, device="cpu", copy=False)


def test_an_unused_capsule_ends_the_sharing():
    x = oa.ones(3)
    x.__dlpack__()
    x.__dlpack__(max_version=(1, 0))
    profile = oa.Profile()
    x + 1
    assert profile.report().launches == 0


@pytest.mark.skipif(not ON_CUDA, reason="it needs the cuda backend")
@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_streams_are_respected(name):
    peer = pytest.importorskip(name)
    count = 1 << 26
    stream = peer.cuda.Stream() if name == "torch" else peer.cuda.Stream(non_blocking=True)
    with peer.cuda.stream(stream) if name == "torch" else stream:
        x = oa.zeros(count, dtype=oa.float32)
        for _ in range(50):
            x += 1
            oa.eval(x)
        theirs = peer.from_dlpack(x)
        assert float(theirs.min()) == 50
        for _ in range(50):
            theirs += 1
        back = oa.from_dlpack(theirs)
        more = back + 1
        assert float(oa.min(back)) == 100
        theirs[0] = 5
        stream.synchronize()
    assert (float(x[0]), float(back[0]), float(more[0])) == (5, 5, 101)
