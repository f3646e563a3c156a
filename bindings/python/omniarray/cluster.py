"""k-means with scikit-learn's interface, by the same code as `oa-kmeans`."""

import importlib
import inspect
import sys
import warnings
from typing import Any

from . import _core
from ._asarray import asarray
from ._core import Array, Device
from ._functions import to_device
from ._info import as_device
from .random import _seed


class KMeans:
    """Lloyd's algorithm from greedy k-means++ starts.

    The parameters and the attributes that `fit` sets are those of `sklearn.cluster.KMeans`. Results
    are omniarray's arrays if the data was, and otherwise NumPy's. The work is done on `device`: by
    default that of such an array, or else the default device.
    """

    cluster_centers_: Any
    labels_: Any
    inertia_: float
    n_iter_: int
    n_features_in_: int

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: int | None = None,
        device: Device | str | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.device = device

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> "KMeans":  # noqa: N803
        method = self.init if isinstance(self.init, str) else None
        if method not in (None, "k-means++", "random"):
            raise ValueError(f"init must be 'k-means++', 'random' or centres, not {method!r}")
        data = _Data(X, self.device)
        result = _core.kmeans(
            data.points,
            self.n_clusters,
            restarts=(10 if method == "random" else 1)
            if self.n_init == "auto"
            else int(self.n_init),
            max_iterations=self.max_iter,
            tolerance=self.tol,
            seed=_seed(self.random_state),
            is_random=method == "random",
            start=data.beside(None if method else self.init),
            weights=data.beside(sample_weight),
            device=data.device,
        )
        if result.distinct < self.n_clusters:
            message = f"only {result.distinct} of the {self.n_clusters} clusters have points"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        self.cluster_centers_ = data.like_input(result.centres)
        self.labels_ = data.like_input(result.labels)
        self.inertia_ = result.inertia
        self.n_iter_ = result.iterations
        self.n_features_in_ = data.points.shape[1]
        return self

    def fit_predict(self, X: Any, y: object = None, sample_weight: Any = None) -> Any:  # noqa: N803
        return self.fit(X, sample_weight=sample_weight).labels_

    def predict(self, X: Any) -> Any:  # noqa: N803
        """The index of the nearest centre to each row."""
        data = _Data(X, self.device)
        return data.like_input(self._assign(data, None).labels)

    def score(self, X: Any, y: object = None, sample_weight: Any = None) -> float:  # noqa: N803
        """The inertia of the rows, negated."""
        return -self._assign(_Data(X, self.device), sample_weight).inertia

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(KMeans).parameters}

    def set_params(self, **params: Any) -> "KMeans":
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"KMeans has no parameter {min(unknown)!r}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        return f"KMeans(n_clusters={self.n_clusters})"

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn asks, as its pipelines and searches do."""
        utils = sys.modules["sklearn.utils"]
        return utils.Tags("clusterer", utils.TargetTags(required=False))

    def _assign(self, data: "_Data", weights: Any) -> _core.Assignment:
        if not hasattr(self, "cluster_centers_"):
            raise ValueError("this KMeans has no centres yet: call fit first")
        centres = asarray(self.cluster_centers_, device=data.points.device)
        return _core.predict(data.points, centres, data.beside(weights), data.device)


class _Data:
    """The rows of one call. Host memory is used in place."""

    def __init__(self, rows: Any, device: Device | str | None) -> None:
        self._is_ours = isinstance(rows, Array)
        if not self._is_ours and not hasattr(rows, "__dlpack__"):
            rows = importlib.import_module("numpy").asarray(rows)
        if _core.has_buffer(rows):
            self.device = as_device(device)
            self.points = _core.borrow_buffer(rows, self.device)
        else:
            self.points = asarray(rows)
            self.device = self.points.device if device is None else as_device(device)

    def beside(self, values: Any) -> Array | None:
        return None if values is None else asarray(values, device=self.points.device)

    def like_input(self, x: Array) -> Any:
        return to_device(x, self.points.device) if self._is_ours else x.__array__()
