import json
import re

import pytest

import tsreason
from tsreason.integrations import lm_eval

CANARY = re.compile(r"tsreason canary GUID [\w-]+ \w+")


def test_every_export_of_a_dataset_has_its_canary_and_no_prompt_does(tmp_path):
    data = tsreason.generate(16, 5, out=tmp_path / "data", split=["train"], length=[64], questions=2, workers=1)
    tsreason.prompts(data.path, tmp_path / "prompts.jsonl", limit=8, open=True)
    tsreason.export(data.path, tmp_path / "chat", limit=12)
    lm_eval.export(data.path, tmp_path / "tasks", tasks=["qa"])
    tsreason.quiz(data.path, out=tmp_path / "quiz.html", tasks=["qa"])
    tsreason.evaluate("random", data.path, tmp_path / "run", tasks=["qa"], limit=4)
    whole = ["data/README.md", "data/tsreason.json", "quiz.html", "run/report.html", "run/data/tsreason.json"]
    rows = [line for path in tmp_path.glob("[!r]*/*.jsonl") for line in path.read_text().splitlines()]
    prompts = (tmp_path / "prompts.jsonl").read_text().splitlines()
    (found,) = {tuple(CANARY.findall(text)) for text in [*((tmp_path / n).read_text() for n in whole), *rows, *prompts]}
    assert len(found) == 1 and found[0].endswith(data.fingerprint) and len(rows) > 12
    assert not any("canary" in json.loads(line)["prompt"] for line in prompts)


@pytest.mark.parametrize("content", [{"length": [64]}, {"levels": [0]}])
def test_no_export_tells_a_long_seed(content, tmp_path):
    seed = 2**62 + 12345
    data = tsreason.generate(8, seed, out=tmp_path / "data", workers=1, **content)
    assert tsreason.prompts(data.path, tmp_path / "prompts.jsonl")
    assert str(seed) in (data.path / "tsreason.json").read_text()
    assert str(seed) not in (tmp_path / "prompts.jsonl").read_text()
