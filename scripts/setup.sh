# shellcheck shell=bash disable=SC2034
# What ./run needs, and how it gets it.

build_packages=(
  g++ cmake ninja-build make pkg-config ccache graphviz
  libarchive-dev libboost-dev libcadical-dev libcli11-dev libcsv-dev libfmt-dev
  libhwy-dev libicu-dev libpugixml-dev libtbb-dev libtomlplusplus-dev libuchardet-dev
  libxxhash-dev libzstd-dev nlohmann-json3-dev robin-map-dev zlib1g-dev
)
development_packages=(libbdd-dev libgtest-dev libgmock-dev python3-dev python3-venv git dpkg-dev file)
test_packages=(chromium default-jdk-headless firefox-esr libjna-java man-db procps)
clang_packages=(clang-22 libclang-rt-22-dev)
lint_packages=(clang-format-22 clang-tidy-22 shellcheck)
bench_packages=(brotli bzip2 default-jdk-headless gzip lz4 maven p7zip-full time wrk xz-utils zpaq zstd)
cmake_options=()

say() { echo "run: $*" >&2; }

need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian, so install the equivalents of these yourself: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  # Removing a package that conflicts with these is for the user to decide.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends --no-remove "${missing[@]}" >/dev/null
}

# Puts a virtual environment with the pinned tools first on the PATH.
need_python() {
  local stamp=.venv/requirements.txt
  if ! cmp --silent requirements-dev.txt "$stamp"; then
    say "installing the Python tools in .venv"
    python3 -m venv .venv
    .venv/bin/pip install --quiet --disable-pip-version-check --requirement requirements-dev.txt
    cp requirements-dev.txt "$stamp"
  fi
  export PATH="$PWD/.venv/bin:$PATH" PIP_DISABLE_PIP_VERSION_CHECK=1
}

need_wheel() {
  need_python
  say "building the wheel in dist, and installing it in .venv"
  scripts/build-wheel.sh >/dev/null
  pip install --quiet --force-reinstall --no-deps dist/co_nets-*.whl
}

# Installing the package would start a web server on port 80, so it is only unpacked.
need_nginx() {
  PATH="$PATH:/usr/sbin:$PWD/build/nginx/usr/sbin"
  ! command -v nginx >/dev/null || return 0
  say "unpacking nginx in build/nginx"
  mkdir -p build/nginx
  (cd build/nginx && apt-get download -qq nginx && dpkg-deb --extract nginx_*.deb .) ||
    say "nginx is not available, so its test will be skipped"
}

# need_development_packages [PACKAGE…]: and from here on, builds have the tests and benchmarks.
need_development_packages() {
  need_packages "${build_packages[@]}" "${development_packages[@]}" "$@"
  cmake_options=(-DCONET_BUILD_TESTS=ON -DCONET_BUILD_BENCHMARKS=ON)
}

# build PRESET TARGET…
build() {
  cmake --preset "$1" "${cmake_options[@]}" >/dev/null
  cmake --build "build/$1" --parallel "$(nproc)" --target "${@:2}"
}
