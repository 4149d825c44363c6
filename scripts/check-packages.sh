#!/usr/bin/env bash
# Runs the main job from each way of installing riskcert, outside the checkout. Name some of
# wheel, git, install, deb and tarball, or none for all. `make check-packages` prepares for it.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH

# expect_status STATUS COMMAND...
expect_status() {
  local status=0
  "${@:2}" || status=$?
  ((status == $1)) || {
    echo "${*:2} exited with $status, not $1" >&2
    return 1
  }
}

run_command() {
  "$1" sample rings --rows 1000 | tee rows.csv | "$1" certify - -o model.json --quiet
  "$1" verify model.json rows.csv >/dev/null
  expect_status 2 "$1" certify absent.csv
  sleep 3 | expect_status 130 timeout --preserve-status --signal INT 1 "$1" certify -
  stored=$root/tests/fixtures/release-0.1.0/models
  "$1" verify "$stored/rings_svm_scenario.json" "$stored/rings.csv" >/dev/null
}

# The checkout's command must agree with the model that the installed package saves.
run_python() {
  "$root/build/riskcert" sample rings --rows 1000 >rows.csv
  venv/bin/python -c '
import numpy, riskcert
rows = numpy.loadtxt("rows.csv", delimiter=",", skiprows=1)
model = riskcert.SVC(C=10).fit(rows[:, :-1], rows[:, -1])
print(riskcert.__file__, model.certificate_)
assert model.certificate_.status == "ok"
riskcert.save(model, "model.json")'
  "$root/build/riskcert" verify model.json rows.csv >/dev/null
}

expect_licences() {
  for work in Boost CLI11 Eigen nanobind robin-map utf8proc libstdc++; do
    grep -q "^$work " "$1/LICENSE-third-party"
  done
}

check_wheel() {
  python3 -m venv venv
  install=(env PATH="$PWD/venv/bin" pip install --quiet --only-binary :all:) # so no compiler
  "${install[@]}" --no-index --no-deps --find-links "$root/dist" riskcert
  "${install[@]}" 'riskcert[figures,arrow]'
  run_python
  venv/bin/riskcert-report model.json -o report.html
  grep -q 'data:image/png' report.html
  run_command venv/bin/riskcert
  venv/bin/python -c 'import pyarrow.csv as c, pyarrow.parquet as p; p.write_table(c.read_csv("rows.csv"), "rows")'
  venv/bin/riskcert verify model.json rows >/dev/null
  expect_licences venv/lib/python*/site-packages/riskcert-*.dist-info/licenses
}

# This installs the last commit, whatever the working tree holds, with the system's libraries hidden.
check_git() {
  python3 -m venv venv
  CMAKE_ARGS='-DCMAKE_IGNORE_PREFIX_PATH=/usr;/usr/local;/' SKBUILD_BUILD_DIR=$PWD/build \
    venv/bin/pip install --quiet "git+file://$root"
  run_python
  grep '^Eigen3_DIR:.*cmeel.prefix' build/CMakeCache.txt
  grep '^Boost_DIR:.*cmeel.prefix' build/CMakeCache.txt
  mkdir tools
  ln -s "$(command -v head)" "$(command -v cat)" tools
  expect_status 127 env PATH="$PWD/venv/bin:$PWD/tools" riskcert --version 2>message
  grep 'without the command' message
  PATH=$PWD/venv/bin:$root/build:$PATH run_command riskcert
}

check_install() {
  cmake --install "$root/build" --prefix "$PWD/prefix" >/dev/null
  run_command prefix/bin/riskcert
  cp -r "$root/examples/installed" source
  cmake -S source -B build -DCMAKE_PREFIX_PATH="$PWD/prefix" --no-warn-unused-cli \
    -DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON >/dev/null
  cmake --build build >/dev/null
  build/certify_file rows.csv
  expect_status 2 build/certify_file absent.csv # the library's exceptions can be caught outside it
  if grep -rE '#include *[<"](boost|Eigen)/' prefix/include; then return 1; fi
}

check_unpacked() {
  run_command "$1/bin/riskcert"
  expect_licences "$1/share/doc/riskcert"
  diff -r -x copyright -x LICENSE-third-party "$root/docs" "$1/share/doc/riskcert"
  if readelf --dynamic "$1/bin/riskcert" | grep -E "RPATH|RUNPATH"; then return 1; fi
}

# It is unpacked, not installed, so that the check leaves the system as it was.
check_deb() {
  dpkg-deb --field "$root"/dist/riskcert_*.deb Depends | grep zlib1g
  dpkg-deb --extract "$root"/dist/riskcert_*.deb .
  check_unpacked usr
}

check_tarball() {
  tar -xzf "$root"/dist/riskcert-*-"$(uname -s)"-*.tar.gz --strip-components 1
  check_unpacked .
}

(($# > 0)) || set -- wheel git install deb tarball
for name; do
  mkdir "$scratch/$name"
  cd "$scratch/$name"
  "check_$name"
  echo "== $name passed"
done
