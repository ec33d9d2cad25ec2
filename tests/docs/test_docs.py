"""The manual's shell examples run as written, and its links lead somewhere."""

import os
import re
import subprocess
from pathlib import Path

import pytest

BLOCK = re.compile(r"^```(sh|console)\n(.*?)^```", re.M | re.S)
DOCS = Path(__file__).resolve().parents[2] / "docs"
# The tests in tests/install and tests/server do these.
INSTALLS = ("./run ", "pip install ")
SERVES = re.compile(r"^conet serve .*", re.M)


def blocks_of(page):
    blocks = BLOCK.findall(page.read_text())
    return [(kind, SERVES.sub("", text)) for kind, text in blocks if not text.startswith(INSTALLS)]


PAGES = sorted(filter(blocks_of, [DOCS.parent / "README.md", *DOCS.rglob("*.md")]))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_runs_as_written(conet, root, tmp_path, page):
    (tmp_path / "examples").symlink_to(root / "examples")
    environment = os.environ | {"PATH": f"{conet.path.parent}:{os.environ['PATH']}"}

    def shell(script):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, **options)

    for kind, text in blocks_of(page):
        if kind == "sh":
            result = shell(text)
            assert result.returncode == 0, result.stdout
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", text, re.M):
            pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown)))
            printed = shell(command).stdout
            assert re.match(pattern, printed, re.S), printed


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere(root):
    broken = []
    for page in [*root.glob("*.md"), *root.glob("docs/**/*.md"), *root.glob("examples/**/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
