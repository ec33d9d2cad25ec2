#!/bin/bash
# Builds dist/co_nets-*.whl, with its shared libraries and their licence notices inside.
#
# It needs Debian or a relative, the packages that ./run installs, and in $PYTHON (default: python3)
# these from pip: auditwheel nanobind patchelf scikit-build-core wheel.
set -euo pipefail
cd "$(dirname "$0")/.."

python=${PYTHON:-python3}
# auditwheel looks for patchelf on the PATH, and Debian 12's is too old for it.
PATH=$("$python" -c 'import sysconfig; print(sysconfig.get_path("scripts"))'):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$python" -m pip wheel --no-build-isolation --no-deps --wheel-dir "$work/plain" .
"$python" -m auditwheel repair --zip-compression-level 0 --wheel-dir "$work/repaired" \
  "$work"/plain/*.whl
"$python" -m wheel unpack --dest "$work/unpacked" "$work"/repaired/*.whl

contents=$(echo "$work"/unpacked/*)
notices=$(echo "$contents"/*.dist-info)/licenses/bundled
mkdir -p "$notices"
cat >"$notices/README" <<'TEXT'
This wheel holds the libraries below, unchanged but for their file names. Each has its notice in
this folder, and `apt-get source PACKAGE=VERSION` on Debian gives its source. A file in
co_nets.libs may be replaced by another build of the same library.

TEXT

# add_notice FILE_IN_WHEEL FILE_ON_THIS_SYSTEM
add_notice() {
  local package
  package=$(dpkg-query --search "$2" | sed -n '1s/[:,].*//p')
  cp "/usr/share/doc/$package/copyright" "$notices/$package.copyright"
  dpkg-query --show --showformat "$1: $package=\${Version}\n" "$package" >>"$notices/README"
}

for library in "$contents"/co_nets.libs/*; do
  name=$(basename "$library")
  # auditwheel put a hash into the name.
  add_notice "$name" "*/$(sed -E 's/-[0-9a-f]{8}\.so/.so/' <<<"$name")"
done
for compiled_in in cadical.hpp boost/version.hpp nlohmann/json.hpp toml++/toml.h tsl/robin_map.h; do
  add_notice conet/_core "/usr/include/$compiled_in"
done
"$python" - "$notices" <<'PYTHON'
import importlib.metadata, pathlib, shutil, sys

notices = pathlib.Path(sys.argv[1])
files = {file.name: file for file in importlib.metadata.files("nanobind")}
shutil.copy(files["LICENSE"].locate(), notices / "nanobind.copyright")
# The hash map inside nanobind has its notice only in its opening comment.
(notices / "robin_map.copyright").write_text(files["robin_map.h"].read_text().partition("#")[0])
with (notices / "README").open("a") as listing:
    print(f"conet/_core: nanobind {importlib.metadata.version('nanobind')}, from PyPI", file=listing)
PYTHON
# Debian's notices point to these texts and do not repeat them.
grep --no-filename --only-matching '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' \
  "$notices"/*.copyright | sort -u | xargs cp --target-directory "$notices"
# libcsv's notice only names its licence.
cp /usr/share/common-licenses/LGPL-2.1 "$notices"

mkdir -p dist
rm -f dist/co_nets-*.whl
"$python" -m wheel pack --dest-dir dist "$contents"
