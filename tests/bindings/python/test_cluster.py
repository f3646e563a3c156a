import pickle

import numpy as np
import pytest

import omniarray as oa
from omniarray.cluster import KMeans

POINTS = np.array([[0, 0], [0, 2], [10, 0], [10, 2]], float)


@pytest.mark.parametrize("convert", [np.asarray, np.asfortranarray, oa.asarray, np.ndarray.tolist])
def test_fit_and_predict_answer_in_kind(convert):
    points = convert(POINTS)
    model = KMeans(2, random_state=0).fit(points)
    kind = oa.Array if convert is oa.asarray else np.ndarray
    assert isinstance(model.labels_, kind)
    assert np.asarray(model.cluster_centers_)[np.asarray(model.labels_)].tolist() == (
        [[0, 1]] * 2 + [[10, 1]] * 2
    )
    assert model.inertia_ == 4 == -model.score(points)
    assert pickle.loads(pickle.dumps(model)).predict([[9, 9]]).tolist() == [int(model.labels_[2])]


def test_centres_and_weights_can_be_given():
    model = KMeans(2, init=[[10, 0], [0, 0]]).fit(POINTS, sample_weight=[3, 1, 1, 1])
    assert model.cluster_centers_.tolist() == [[10, 1], [0, 0.5]]


def test_bad_input_is_explained():
    with pytest.raises(ValueError, match="8"):
        KMeans(8).fit(POINTS)
    with pytest.raises(ValueError, match="call fit"):
        KMeans().predict(POINTS)
    with pytest.warns(RuntimeWarning, match="only 1 of the 2"):
        KMeans(2).fit(np.ones((3, 1)))


def test_ctrl_c_stops_a_long_fit(run_python):
    ended = run_python("""
        import os, signal, threading, omniarray as oa
        signal.signal(signal.SIGINT, signal.default_int_handler)
        points = oa.random.Generator(0).uniform(size=(20000, 4))
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            oa.cluster.KMeans(50, n_init=10**9).fit(points)
        except KeyboardInterrupt:
            print("stopped", int(oa.sum(oa.arange(4))))
    """)
    assert (ended.returncode, ended.stdout) == (0, "stopped 6\n"), ended.stderr
