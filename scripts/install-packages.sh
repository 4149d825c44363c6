#!/usr/bin/env bash
# Installs the missing apt packages of each group named: build, test, browser, lint, python, deb.
# It never removes a package, and does nothing in a conda environment that has its own compiler.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ -n ${CONDA_PREFIX:-} && $(command -v "${CXX:-c++}") == "$CONDA_PREFIX"/* ]]; then
  exit 0
fi
if ! command -v apt-get >/dev/null; then
  echo "There is no apt here. If something is missing, see environment.yml." >&2
  exit 0
fi

give_up() {
  cat >&2 <<END
$1 No package was removed. These routes need neither root nor apt:
  conda env create -f environment.yml && conda activate riskcert && make build
  pip install .    (the Python package, given a C++20 compiler)
END
  exit 1
}

missing=()
is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]; }
need_packages() { for name; do is_installed "$name" || missing+=("$name"); done; }
need_program() { command -v "$1" >/dev/null || missing+=("${2:-$1}"); }

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@"
}
update_lists_once() {
  [[ ${are_lists_updated:-} ]] || apt_get update ||
    echo "Some package lists were not updated; trying with the rest." >&2
  are_lists_updated=yes
}

has_recent_boost() {
  awk '$2 == "BOOST_VERSION" && $3 >= 108100 { found = 1 } END { exit !found }' \
    "$1/include/boost/version.hpp" 2>/dev/null
}
apt_offers_recent_boost() {
  dpkg --compare-versions \
    "$(LC_ALL=C apt-cache policy "$1" | awk '$1 == "Candidate:" && $2 != "(none)" { print $2 }')" \
    ge 1.81
}
# apt keeps one Boost's headers at a time, so a newer one would displace the user's.
need_boost() {
  if has_recent_boost /usr || has_recent_boost .boost/cmeel.prefix; then return; fi
  if [[ ! -e /usr/include/boost/version.hpp ]]; then
    update_lists_once
    for name in libboost-dev libboost1.81-dev; do
      if apt_offers_recent_boost $name; then
        missing+=("$name")
        return
      fi
    done
  fi
  needs_own_boost=yes
  python3 -c 'import pip' 2>/dev/null || missing+=(python3-pip)
}

for group; do
  case $group in
    build)
      need_program c++ g++
      need_program make
      need_program cmake
      need_program ninja ninja-build
      need_packages libeigen3-dev libcli11-dev libutf8proc-dev zlib1g-dev
      need_boost
      ;;
    test) need_packages libgtest-dev librapidcheck-dev libbenchmark-dev ;;
    browser)
      # Ubuntu's chromium is a snap, which containers cannot install; the browser test then skips.
      grep -qs '^ID=ubuntu' /etc/os-release || need_program chromium
      ;;
    deb) need_packages dpkg-dev file libutf8proc-dev ;;
    lint)
      need_program clang-format
      need_program clang-tidy
      ;;
    python)
      python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
      python3 -c 'import sysconfig; open(sysconfig.get_path("include") + "/Python.h")' \
        2>/dev/null || missing+=(python3-dev)
      ;;
    *)
      echo "$0: there is no group called $group" >&2
      exit 2
      ;;
  esac
done

if ((${#missing[@]} > 0)); then
  echo "Installing ${missing[*]}" >&2
  update_lists_once
  apt_get install -y --no-remove --no-install-recommends "${missing[@]}" ||
    give_up "apt could not install ${missing[*]}."
fi
if [[ ${needs_own_boost:-} ]]; then
  echo "The system's Boost is older than 1.81 and stays as it is. A newer one goes in .boost." >&2
  # Only its headers are used, so it need not be built for the Python at hand.
  python3 -m pip install --quiet --disable-pip-version-check --upgrade --target .boost --no-deps \
    --only-binary :all: --python-version 3.11 cmeel-boost==1.82.0 ||
    give_up "pip could not fetch Boost."
fi
