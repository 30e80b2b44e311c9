"""The guides are run as they are written, block by block, in an empty folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHOWS = {
    "evaluate": ["too few items to tell", r"\begin{tabular}", "p_holm"],
    "pairs": ["num_rows: 600", "phosphate in a garden pond"],
    "private": ["no leak", "uses the series", "no better than chance", "tsreason canary GUID"],
    "notes": ["the caption helps", "median"],
}


@pytest.mark.parametrize("guide", sorted(path.stem for path in (ROOT / "docs" / "guides").glob("*.md")))
def test_a_guide_works_as_written(guide, tmp_path):
    text = (ROOT / "docs" / "guides" / f"{guide}.md").read_text(encoding="utf-8").replace("100000", "600")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "HF_DATASETS_CACHE": str(tmp_path / "cache"), "COLUMNS": "300"}
    output = ""
    for language, code in re.findall(r"^```(bash|python)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        command = ["bash", "-ec", code] if language == "bash" else [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stderr}"
        output += done.stdout
    assert [words for words in SHOWS[guide] if words.lower() not in output.lower()] == []


def test_every_link_in_the_docs_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("data/**/*.md")]:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")):
            linked = page.parent / target if target else page
            headings = (
                re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE) if anchor and linked.exists() else []
            )
            anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
            if not linked.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.relative_to(ROOT)}: {target}#{anchor}")
    assert broken == []
