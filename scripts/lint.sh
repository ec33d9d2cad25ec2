#!/usr/bin/env bash
# The formatters, linters and type checkers, quickest first. `./run lint` sets up what they need.
set -euo pipefail
cd "$(dirname "$0")/.."

files() { git ls-files --cached --others --exclude-standard -z -- "$@"; }

files run .ci/run '*.sh' | xargs -0 shellcheck --external-sources
files '*.cpp' '*.hpp' '*.c' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
ruff format --check --quiet
ruff check --quiet
MYPYPATH=python mypy --strict python/conet bench examples/bikes
npm --prefix web ci --silent
npm --prefix web run --silent lint

run-clang-tidy-22 -quiet -hide-progress -j "$(nproc)" -p build/address -warnings-as-errors '*' \
  "^$(pwd -P)/(src|apps|tests|bench)/" /Unity/
tidy() { xargs -0 -P "$(nproc)" -I FILE clang-tidy-22 --quiet FILE -- -std=c++20 -Iinclude -Isrc "$@"; }
files 'python/*.cpp' 'tests/thread/*.cpp' 'examples/*.cpp' | tidy -Ipython/src \
  -isystem "$(python -m nanobind --include_dir)" \
  -isystem "$(python -c 'import sysconfig; print(sysconfig.get_path("include"))')"
echo "lint: all clean"
