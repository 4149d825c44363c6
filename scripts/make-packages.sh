#!/usr/bin/env bash
# make-packages.sh [PYTHON_VERSION...] fills dist/ with the sdist and, built from it, a manylinux
# wheel for each version of Python and a .deb and a tarball of the command. The wheel for 3.12 also
# serves every later version.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
work=$root/build-packages
toolchain=$work/toolchain
glibc=2.17
# conda-forge has only a shared one.
utf8proc=/usr/lib/x86_64-linux-gnu/libutf8proc.a

conda=$(command -v micromamba || command -v mamba || command -v conda) || {
  echo "Making the packages needs micromamba, mamba or conda. The compiler of conda-forge can" \
    "build for glibc $glibc, so that they run on systems older than this one." >&2
  exit 1
}
(($# > 0)) || set -- "$(python3 -c 'import sys; print(3, min(sys.version_info[1], 12), sep=".")')"
from_conda_forge=(--yes --quiet --override-channels --channel conda-forge)

make_toolchain() {
  cmp -s environment.yml "$toolchain/environment.yml" && return
  rm -rf "$work"
  "$conda" env create --yes --quiet --prefix "$toolchain" --file environment.yml
  "$conda" install "${from_conda_forge[@]}" --prefix "$toolchain" "sysroot_linux-64=$glibc" patchelf
  "$toolchain/bin/python" -m pip install --quiet -c requirements-dev.txt \
    auditwheel build nanobind scikit-build-core
  # The compiler's installed specs would write this folder into each binary as a search path.
  "$toolchain/bin/c++" -dumpspecs >"$toolchain/plain.specs"
  cp environment.yml "$toolchain"
}

make_sdist() {
  python -m build --sdist --no-isolation --skip-dependency-check --outdir dist
  rm -rf "$work/source"
  mkdir "$work/source"
  tar -xzf dist/riskcert-*.tar.gz --touch --strip-components 1 -C "$work/source"
  python scripts/gather_licences.py >"$work/source/LICENSE-third-party"
}

# All versions share one build folder, so the library is compiled once.
make_wheel() {
  local python=$work/python-$1/bin/python
  [[ -x $python ]] ||
    "$conda" create "${from_conda_forge[@]}" --prefix "$work/python-$1" "python=$1" pip
  "$python" -m pip install --quiet -c requirements-dev.txt build nanobind scikit-build-core
  rm -rf "$work/wheel" "$work/build/CMakeCache.txt"
  "$python" -m build --wheel --no-isolation --skip-dependency-check --outdir "$work/wheel" \
    -Ccmake.define.UTF8PROC_LIBRARY="$utf8proc" \
    -Cbuild-dir="$work/build" -Ccmake.define.RISKCERT_COMMAND=ON "$work/source"
  auditwheel repair --plat "manylinux_${glibc/./_}_x86_64" --wheel-dir dist "$work"/wheel/*.whl
}

make_toolchain
CMAKE_CXX_COMPILER_LAUNCHER=$(command -v ccache || true)
export CMAKE_CXX_COMPILER_LAUNCHER CONDA_PREFIX=$toolchain PATH=$toolchain/bin:$PATH
# Old systems lack a recent libstdc++, so each binary holds a private copy of what it uses.
export CXX=$toolchain/bin/c++ CXXFLAGS='' \
  LDFLAGS="-specs=$toolchain/plain.specs -static-libstdc++ -Wl,--exclude-libs,ALL"

rm -rf dist
make_sdist
for version; do make_wheel "$version"; done
cpack --config "$work/build/CPackConfig.cmake" -B dist
rm -r dist/_CPack_Packages
