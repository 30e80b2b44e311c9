"""Stored data is known by its content: damage gives the true result or one clear line, and never another number."""

import json
import random
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from chat_server import ChatServer, by_hash, completion, prompt_of
from damage import damage
from made_runs import row
from own_items import cli, forecast_data, write_items

import tsreason
from tsreason.analysis.human import key
from tsreason.errors import InputError
from tsreason.io.importers import sources
from tsreason.io.store.columns import fingerprint, make_dataset
from tsreason.io.store.reading import read_dataset
from tsreason.runs.folder import load_run

STORED = Path(__file__).parents[1] / "stored"
ROWS = "\n".join(f"2024-01-{day}, 7" for day in range(25, 29))
DESIGN = {"series": 48, "length": 64, "questions": 1, "whatif_questions": 1, "workers": 1}


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return tsreason.generate(out=tmp_path_factory.mktemp("made") / "data", **DESIGN).path


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Questions and forecasts, from a hosted model and two baselines, and a person's answers."""
    folder = tmp_path_factory.mktemp("made")
    asked, ahead = sources.read_file(write_items(folder / "items.jsonl")), forecast_data()
    data = make_dataset("both", [*asked.series.values(), *ahead.series.values()], asked.items + ahead.items)
    with ChatServer(lambda body: completion(ROWS) if "2024-01-25" in prompt_of(body) else by_hash(body)) as server:
        options = {"base_url": server.url, "samples": 2, "price": [1, 2], "references": False}
        tsreason.evaluate(["openai:m", "random", "naive"], data, folder / "run", **options)
    return folder / "run"


def outcomes(source, tmp_path, count, read):
    """What was done to each of many copies, with what reading it gave, or None where it was refused in one line."""
    for seed in range(count):
        copy = shutil.copytree(source, tmp_path / str(seed) / source.name)
        what = damage(copy, random.Random(seed))
        try:
            yield what, read(copy)
        except InputError as error:
            assert "\n" not in str(error) and str(copy) in str(error), (what, str(error))
            yield what, None
        shutil.rmtree(copy)


def content(folder):
    data = read_dataset(folder)
    return data.fingerprint, fingerprint(data.series.values(), data.items)


def numbers(folder):
    report = tsreason.report(load_run(folder))
    frames = (report.scores, report.leaderboard, report.verdicts, report.usage, report.answers)
    return "partial" if report.partial else [frame.to_csv() for frame in frames]


def test_a_dataset_damaged_in_one_place_gives_the_true_content_or_one_clear_line(dataset, tmp_path):
    true, found = content(dataset), dict(outcomes(dataset, tmp_path, 200, content))
    assert [what for what, outcome in found.items() if outcome not in (true, None)] == []
    assert set(found.values()) == {true, None}


def test_a_run_damaged_in_one_place_gives_the_true_report_or_one_clear_line(run, tmp_path):
    """A stored answer that is gone cannot be told from one not yet asked for, so there the run says it is partial."""
    true, found = numbers(run), dict(outcomes(run, tmp_path, 300, numbers))
    assert [what for what, outcome in found.items() if outcome not in (true, None, "partial")] == []
    assert all(".jsonl" in what for what, outcome in found.items() if outcome == "partial")
    assert all(outcome in found.values() for outcome in (true, None, "partial"))


def test_the_first_releases_dataset_is_checked_as_closely(tmp_path):
    true = content(STORED / "dataset-1")
    assert {outcome for _, outcome in outcomes(STORED / "dataset-1", tmp_path, 60, content)} == {true, None}


def test_the_first_releases_run_has_no_checksums_but_gives_no_traceback_and_loses_no_row_unnoticed(tmp_path):
    true, found = numbers(STORED / "run"), dict(outcomes(STORED / "run", tmp_path, 150, numbers))
    removals = [what for what in found if what.endswith("removed") and ".parquet" in what]
    # The conditions of a forecaster that ignores text share their keys, so nothing shows that a whole one is gone.
    removals = [what for what in removals if not ("naive" in what and what.endswith(": removed"))]
    assert removals and [what for what in removals if found[what] not in (true, None)] == []


def flip_an_answer(folder):
    path = sorted((folder / "items").iterdir())[0]
    table = pq.read_table(path)
    rows = table.to_pylist()
    rows[0]["answer"] = (rows[0]["answer"] + 1) % 4
    pq.write_table(pa.Table.from_pylist(rows, table.schema), path)


def test_a_dataset_edited_on_purpose_is_used_under_the_fingerprint_of_its_content(dataset, tmp_path):
    copy = shutil.copytree(dataset, tmp_path / "data")
    flip_an_answer(copy)
    done = cli("eval", "random", "--data", copy, "--out", tmp_path / "run")
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and 'delete "fingerprint"' in done.stderr
    with pytest.raises(InputError, match=r"block 000000 .* changed"):
        tsreason.generate(out=copy, **DESIGN)
    manifest = json.loads((copy / "tsreason.json").read_text())
    stated = manifest.pop("fingerprint")
    (copy / "tsreason.json").write_text(json.dumps(manifest))
    assert read_dataset(copy).fingerprint != stated == read_dataset(dataset).fingerprint


def test_generating_again_brings_back_a_deleted_shard(dataset, tmp_path):
    copy = shutil.copytree(dataset, tmp_path / "data")
    sorted((copy / "items").iterdir())[0].unlink()
    with pytest.raises(InputError, match="missing or was changed"):
        read_dataset(copy)
    tsreason.generate(out=copy, **DESIGN)
    assert content(copy) == content(dataset)


@pytest.mark.parametrize("gone", ["data", "models/*/prompts-blind.parquet", "models/*/replies-*"])
def test_the_command_that_made_a_run_mends_it(tmp_path, gone):
    items, out = write_items(tmp_path / "items.jsonl"), tmp_path / "run"
    true = tsreason.evaluate("random", items, out).scores
    (path,) = out.glob(gone)
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert tsreason.evaluate("random", items, out).scores.equals(true)


def test_a_field_that_someone_added_to_a_reply_changes_nothing(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "run")
    for path in copy.glob("models/*/*.jsonl"):
        path.write_text(path.read_text().replace('{"key"', '{"reviewed": true, "key"'))
    assert numbers(copy) == numbers(run)


def test_each_persons_answers_stay_in_the_run(tmp_path):
    items, out, saved = write_items(tmp_path / "items.jsonl"), tmp_path / "run", tmp_path / "tsreason-answers.json"
    tsreason.evaluate("random", items, out)
    data = load_run(out).data
    for name, miss in (("Ada", 0), ("Bo", 1), ("Bo", 1)):
        choices = {key(data, item): (item.target.answer + miss) % 4 for item in data.items}
        saved.write_text(json.dumps({"format": 1, "name": name, "answers": choices}))
        tsreason.report([out, saved])
    saved.unlink()
    scores = tsreason.evaluate("random", items, out).scores
    assert [row(scores, model=f"human: {name}", metric="accuracy").value for name in ("Ada", "Bo")] == [1, 0]
    assert scores.model.nunique() == 3
    kept = next((out / "people").iterdir())
    kept.write_text(kept.read_text().replace('"name": "', '"name": "Dr '))
    with pytest.raises(InputError, match="was changed"):
        tsreason.report(out)
