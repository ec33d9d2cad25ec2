"""The pictures of docs/performance.md."""

from collections.abc import Mapping, Sequence

import matplotlib
from matplotlib.figure import Figure

from bench.harness import ROOT


def bars(
    name: str, title: str, groups: Sequence[str], series: Mapping[str, Sequence[float]]
) -> str:
    """Writes a bar for each series in each group, and returns the picture's Markdown."""
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    axes = figure.subplots()
    width = 0.84 / len(series)
    for index, (label, heights) in enumerate(series.items()):
        offset = (index - (len(series) - 1) / 2) * width
        places = [group + offset for group in range(len(groups))]
        axes.bar_label(axes.bar(places, heights, width, label=label), fmt="{:.3g}", fontsize=7)
    axes.set_xticks(range(len(groups)), groups)
    axes.set_title(title, loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    # Without random ids and a date, the same figures give the same file.
    with matplotlib.rc_context({"svg.hashsalt": name, "svg.fonttype": "none"}):
        figure.savefig(ROOT / "docs" / "images" / f"{name}.svg", metadata={"Date": None})
    return f"![{title}](images/{name}.svg)"
