#!/usr/bin/env bash
# Installs the repository's last commit with pip, from its git URL and as a wheel, and uses each
# far from the checkout. The argument is the repository.
set -euo pipefail
room=$(mktemp -d)
trap 'rm -rf "$room"' EXIT
url=git+file://$(realpath "$1")
cd "$room"
unset PYTHONPATH OMNIARRAY_BACKEND
export TMPDIR=$room CCACHE_BASEDIR=$room

check() {
  "$1/bin/python" - <<'PYTHON'
import sys
import omniarray as oa

for device in oa.devices():
    x = oa.sort(oa.asarray([3, 1, 2], device=device))
    oa.ElementwiseKernel("long* x", "x[i] *= 2;")(x)
    assert x.tolist() == [2, 4, 6], device
assert {"serial", "openmp"} <= {device.backend for device in oa.devices()}
assert oa.cluster.KMeans(2).fit(oa.asarray([[0.0], [2.0], [9.0]])).inertia_ == 2
with open("/proc/self/maps") as maps:
    loaded = {line.split()[-1] for line in maps if "omniarray" in line and "kernel" not in line}
assert all(path.startswith(sys.prefix) for path in loaded if path.endswith(".so")), loaded
print(oa.__version__, *oa.devices())
PYTHON
}

python3 -m venv from-git
from-git/bin/pip install --quiet "$url"
check from-git

from-git/bin/pip wheel --quiet "$url"
rm -rf from-git
python3 -m venv from-wheel
from-wheel/bin/pip install --quiet --no-index ./omniarray-*.whl
check from-wheel
ls -l ./*.whl
