#!/usr/bin/env bash
# Installs what a release would hold, outside the checkout, and uses it: the source archive, the
# wheel that is built from it, and the headers. Needs `build`, cmake, ninja and Eigen's prefix ($1).
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# `make test` has tried the optimised module, and this one builds in a third of the time.
python -m build --outdir dist -Ccmake.define.CMAKE_CXX_FLAGS_RELEASE=-O0 "$source" \
  >build.log 2>&1 || { cat build.log; exit 1; }
python -m venv clean
clean/bin/pip install -q dist/*.whl
clean/bin/python -c "
import numpy, spare
points = numpy.arange(2000.0)
assert (spare.Euclidean().pairwise(points, n_jobs=2) == abs(points[:, None] - points)).all()"
clean/bin/spare demo --count 150

tar xf dist/*.tar.gz
cmake -S spare_ml-*/ -B library -G Ninja -DCMAKE_PREFIX_PATH="$1" >/dev/null
cmake --install library --prefix prefix >/dev/null
cmake -S "$source/examples/cpp" -B user -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix;$1" >/dev/null
cmake --build user --target cluster_sequences
user/cluster_sequences
