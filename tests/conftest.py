"""Fixtures for the tests that run the real program."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


class Program:
    """Runs conet in a scratch folder, and checks its exit status."""

    path = Path(os.environ.get("CONET_PROGRAM", ROOT / "build" / "release" / "conet")).resolve()

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, stdin=None, text=True, **options):
        result = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            input=stdin if stdin is not None else ("" if text else b""),
            capture_output=True,
            text=text,
            timeout=300,
            check=False,
            **options,
        )
        assert result.returncode == status, result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)


@pytest.fixture
def conet(tmp_path):
    return Program(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("CONET_DATA", ROOT.parent / "shared" / "data"))
    if not (folder / "renault").exists():
        pytest.skip("the real data sets are absent: point CONET_DATA at them")
    return folder.resolve()


@pytest.fixture(scope="session")
def bike_model(tmp_path_factory):
    """The model of the example's synthetic orders, without a catalogue."""
    folder = tmp_path_factory.mktemp("bikes")
    Program(folder)("learn", ROOT / "examples" / "bikes" / "orders.csv", "-o", "model.json")
    return folder / "model.json"


@pytest.fixture(scope="session")
def conet_path():
    return Program.path
