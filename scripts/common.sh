# shellcheck shell=bash
# What the other scripts share. Sourcing it moves to the root of the repository.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

build_packages=(
  g++ gfortran cmake ninja-build ccache pkg-config dpkg-dev locales
  libboost-dev libboost-context-dev libfmt-dev libxxhash-dev libsleef-dev libdlpack-dev
  libopenblas0 libclblast1 libhwy-dev
  libtbb-dev ocl-icd-opencl-dev pocl-opencl-icd
  libcli11-dev nlohmann-json3-dev libcsv-dev libfast-float-dev zlib1g-dev
  libopenmpi-dev openmpi-bin
  libgtest-dev libgmock-dev libbenchmark-dev
)

say() { printf '==> %s\n' "$*" >&2; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

update_package_lists() {
  [[ ${lists_updated:-} ]] && return
  say "Updating the package lists"
  # One unreachable source should not stop packages from the others.
  as_root apt-get update -qq >&2 || say "Some package lists could not be updated"
  lists_updated=yes
}

# Installs those of the named Debian or Ubuntu packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "This is not Debian or Ubuntu, so install your system's equivalents of: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *?i\ * ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    say "There is no sudo here. As root, run: apt-get update && apt-get install ${missing[*]}"
    exit 1
  fi
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Makes a virtual environment that holds what a requirements file lists.
install_python_packages() {
  local venv=$1 requirements=$2
  cmp -s "$requirements" "$venv/requirements.txt" && return
  install_packages python3-venv python3-dev
  say "Installing $requirements in $venv"
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --requirement "$requirements"
  cp "$requirements" "$venv/requirements.txt"
}

python_venv=$PWD/build/python-venv

# From then on, builds include the Python package.
prepare_python() { install_python_packages "$python_venv" bindings/python/requirements.txt; }

configure() {
  install_packages "${build_packages[@]}"
  say "Configuring build/release"
  local options=(${OMNIARRAY_WERROR:+"-DOMNIARRAY_WERROR=$OMNIARRAY_WERROR"})
  [[ -d $python_venv ]] && options+=("-DPython_EXECUTABLE=$python_venv/bin/python")
  cmake --preset release "${options[@]}" >&2
}

# Builds the named targets.
build() {
  configure
  say "Building"
  cmake --build --preset release --parallel "$(nproc)" --target "$@" >&2
}
