"""These tests need the package installed, and compare it with the built program."""

import re

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def program(conet):
    """The program, under a name that leaves `conet` to the package."""
    return conet


@pytest.fixture(scope="session")
def bikes(root):
    return root / "examples" / "bikes"


@pytest.fixture(scope="session")
def orders(bikes):
    return pd.read_csv(bikes / "orders.csv", keep_default_na=False)


@pytest.fixture(scope="session")
def baskets(orders):
    """Half-chosen products: past orders with half of their cells open."""
    some = orders.head(700)
    return some.mask(np.random.default_rng(1).random(some.shape) < 0.5)


@pytest.fixture(scope="session")
def model(bikes):
    import conet

    return conet.learn(bikes / "orders.csv")


@pytest.fixture(scope="session")
def constrained(model, bikes):
    return model.constrain(bikes / "catalogue.txt")


@pytest.fixture
def run_page(root, tmp_path, monkeypatch, capsys):
    """Runs a page's Python blocks in order, beside the examples, and returns what they print."""

    def run(page):
        (tmp_path / "examples").symlink_to(root / "examples")
        monkeypatch.chdir(tmp_path)
        text = (root / "docs" / page).read_text()
        code = "\n".join(re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
        exec(compile(code, page, "exec"), {})
        return capsys.readouterr().out

    return run
