"""What the README and docs claim about our own figures holds."""

import re
from pathlib import Path

from tsreason.tasks.kind import kinds

ROOT = Path(__file__).parents[1]


def text(name):
    return " ".join((ROOT / name).read_text("utf-8").split())


def test_the_docs_count_the_kinds_of_each_sort_of_check():
    same = sum(kind.solve.__module__ == "tsreason.tasks.measures" for kind in kinds().values())
    method = text("docs/method.md")
    assert f"| {same} that ask for an exact statistic" in method
    assert f"| {len(kinds()) - same} that ask for a cause or a planted fact" in method


def test_each_figure_in_the_readme_is_in_the_docs_and_the_strongest_peers_are_named():
    figures = text("README.md").partition("## Figures")[2].partition("## Limits")[0]
    docs = " ".join(text(page) for page in (ROOT / "docs").glob("*.md"))
    numbers = re.findall(r"(?<![\w.-])\d[\d,.]*\d", figures)
    # The README may round a figure.
    known = [float(found.replace(",", "")) for found in re.findall(r"\d[\d,]*(?:\.\d+)?", docs)]
    for number in numbers:
        places = len(number.partition(".")[2])
        assert float(number.replace(",", "")) in {round(one, places) for one in known}, number
    assert len(numbers) > 20
    assert all(peer in figures for peer in ("llama.cpp", "Chronos-2", "Llama-3.1-405B", "one question a series"))
