"""The package installs into a new environment, and does its main job outside the checkout."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

MAIN_JOB = """
import json, conet
model = conet.learn("orders.csv", constraints="catalogue.txt")
print(json.dumps({
    "package": conet.__file__,
    "product": model.complete({"line": "cargo"}),
    "class": model.check()["class"],
    "restored": conet.decompress(conet.compress(b"a,b")).decode(),
    "libraries": [line.split()[-1] for line in open("/proc/self/maps") if ".so" in line],
}))
"""


def run(*command, folder):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def install_and_run(root, tmp_path, conet):
    def install(requirement):
        for name in ("orders.csv", "catalogue.txt"):
            shutil.copy(root / "examples" / "bikes" / name, tmp_path)
        python = tmp_path / "venv" / "bin" / "python"
        run(sys.executable, "-m", "venv", "--without-pip", "venv", folder=tmp_path)
        pip = [sys.executable, "-m", "pip", "--python", python]
        run(*pip, "install", "--no-compile", requirement, folder=tmp_path)
        result = json.loads(run(python, "-I", "-c", MAIN_JOB, folder=tmp_path))

        conet("learn", "orders.csv", "--constraints", "catalogue.txt", "-o", "model.json")
        assert result["product"] == conet.json("complete", "model.json", "line=cargo")["completion"]
        assert result["class"] == conet.json("check", "model.json")["class"]
        assert result["restored"] == "a,b"
        assert Path(result["package"]).is_relative_to(tmp_path)
        return result

    return install


@pytest.fixture
def wheel(root):
    wheels = list((root / "dist").glob("co_nets-*.whl"))
    assert len(wheels) == 1, "run scripts/build-wheel.sh first"
    return wheels[0]


def test_the_wheel_runs_on_its_own_libraries(install_and_run, wheel):
    libraries = install_and_run(wheel)["libraries"]
    for name in ("libtbb", "libicuuc", "libcsv", "libpugixml", "libzstd"):
        loaded = {
            path for path in libraries if Path(path).name.startswith((f"{name}-", f"{name}."))
        }
        assert loaded
        assert all("co_nets.libs" in path for path in loaded)


def test_the_wheel_has_its_types_and_notices(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        (listing,) = (name for name in names if name.endswith("/bundled/README"))
        notices = archive.read(listing).decode()
    assert {"conet/py.typed", "conet/_core.pyi"} <= set(names)
    assert listing.replace("README", "LGPL-2.1") in names
    libraries = [Path(name).name for name in names if name.startswith("co_nets.libs/lib")]
    assert libraries
    assert all(library in notices for library in libraries)


def test_from_git(install_and_run, root):
    commit = run("git", "rev-parse", "HEAD", folder=root).strip()
    install_and_run(f"git+{root.as_uri()}@{commit}")
