import json
import shutil
import subprocess
import sys
from pathlib import Path

import datasets
import numpy as np
import pytest
import yaml

import tsreason
from tsreason.api.suites import load_suite, suite_files
from tsreason.io.store import blocks
from tsreason.io.store.columns import fingerprint
from tsreason.io.store.reading import read_dataset
from tsreason.tasks.building import Design

STORED = Path(__file__).parents[1] / "stored"
SMALL = {"length": 64, "questions": 2, "whatif_questions": 1}


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(Design, "block_size", 4)


def content(folder):
    data = read_dataset(folder)
    return data.fingerprint, fingerprint(data.series.values(), data.items)


def test_workers_do_not_change_the_dataset(tmp_path):
    for name, workers in (("one", 1), ("two", 2)):
        tsreason.generate(series=260, seed=4, out=tmp_path / name, workers=workers, length=4096, pairs_only=True)
    assert len(list((tmp_path / "two" / "blocks").iterdir())) > 1
    assert content(tmp_path / "one") == content(tmp_path / "two")


def test_shards_from_separate_machines_add_up_to_the_same_dataset(tmp_path, small_blocks):
    tsreason.generate(series=48, seed=4, out=tmp_path / "whole", workers=1, **SMALL)
    for shard in range(3):
        made = tsreason.generate(series=48, seed=4, out=tmp_path / f"m{shard}", shard=f"{shard}/3", workers=1, **SMALL)
        assert not made.complete
        shutil.copytree(made.path, tmp_path / "joined", dirs_exist_ok=True)
    with pytest.raises(tsreason.InputError, match="incomplete"):
        read_dataset(tmp_path / "joined")
    assert tsreason.generate(series=48, seed=4, out=tmp_path / "joined", shard="0/3", **SMALL).complete
    assert content(tmp_path / "joined") == content(tmp_path / "whole")


def test_a_run_stopped_by_a_full_disk_resumes_without_redoing_blocks(tmp_path, small_blocks, monkeypatch):
    write, written = blocks.write_block, []

    def fill_up_once(folder, block, *rest, **tallies):
        written.append(block)
        if written == [0, 1]:
            raise OSError("No space left on device")
        write(folder, block, *rest, **tallies)

    tsreason.generate(series=48, seed=4, out=tmp_path / "clean", workers=1, **SMALL)
    monkeypatch.setattr(blocks, "write_block", fill_up_once)
    with pytest.raises(OSError, match="No space"):
        tsreason.generate(series=48, seed=4, out=tmp_path / "stopped", workers=1, **SMALL)
    tsreason.generate(series=48, seed=4, out=tmp_path / "stopped", workers=1, **SMALL)
    assert written == [0, 1, 1, 2]
    assert content(tmp_path / "stopped") == content(tmp_path / "clean")


def test_neighbouring_seeds_share_no_series(tmp_path):
    seen = []
    for seed in (0, 1, 2):
        tsreason.generate(series=480, seed=seed, out=tmp_path / str(seed), pairs_only=True, length=64)
        seen += [one.values.tobytes() for one in read_dataset(tmp_path / str(seed)).series.values()]
    assert len(set(seen)) == len(seen) == 3 * 480


def test_nothing_is_overwritten(tmp_path):
    tsreason.generate(series=4, seed=0, out=tmp_path / "data", pairs_only=True)
    before = content(tmp_path / "data")
    with pytest.raises(tsreason.InputError, match=r"other settings \(seed\)"):
        tsreason.generate(series=4, seed=1, out=tmp_path / "data", pairs_only=True)
    with pytest.raises(tsreason.InputError, match="not an empty folder"):
        tsreason.generate(series=4, seed=0, out=tmp_path)
    assert content(tmp_path / "data") == before


@pytest.mark.parametrize(
    "wrong",
    [
        {"series": 0},
        {"seed": -1},
        {"length": 31},
        {"length": 5000},
        {"tasks": ["qna"]},
        {"shard": "2/2"},
        {"scenarios": "nowhere"},
    ],
)
def test_bad_arguments_are_refused_before_anything_is_written(tmp_path, wrong):
    with pytest.raises(tsreason.InputError):
        tsreason.generate(**{"series": 4, "seed": 0, **wrong}, out=tmp_path / "data")
    assert not (tmp_path / "data").exists()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tsreason.generate(series=96, seed=0, out=tmp_path_factory.mktemp("made") / "data", **SMALL).path


def test_the_datasets_library_opens_it_with_splits(folder, tmp_path):
    ours = read_dataset(folder)
    series, items = (datasets.load_dataset(str(folder), name, cache_dir=tmp_path) for name in (None, "items"))
    assert set(series) == set(items) == {"train", "validation", "test"}
    assert sum(series.num_rows.values()) == len(ours.series) and sum(items.num_rows.values()) == len(ours.items)
    row = series["test"][0]
    np.testing.assert_array_equal(row["values"], ours.series[row["id"]].values)
    assert not set(series["train"]["scenario"]) & set(series["test"]["scenario"])


def test_an_export_holds_worked_answers_from_the_train_split_only(folder, tmp_path):
    data, rows = read_dataset(folder), tsreason.export(folder, tmp_path).read_text(encoding="utf-8").splitlines()
    items, tasks = {item.id: item for item in data.items}, set()
    for row in map(json.loads, rows):
        (user, assistant), source = row["messages"], items.get(row["id"]) or data.series[row["id"]]
        tasks.add(row["task"])
        assert (source.provenance if row["task"] == "caption" else source.traits).split == "train"
        if row["task"] == "caption":
            assert assistant["content"] == source.texts.caption and source.texts.caption not in user["content"]
        else:
            assert assistant["content"] == f"{source.evidence}\nAnswer: {'ABCD'[source.target.answer]}"
            assert source.question in user["content"]
    assert tasks == {"caption", "etiology", "qa", "whatif"}
    with pytest.raises(tsreason.InputError, match="exists already"):
        tsreason.export(folder, tmp_path)


def test_an_export_with_plots_draws_each_series_once(tmp_path):
    tsreason.generate(series=4, seed=0, out=tmp_path / "data", split="train", tasks=["qa"], **SMALL)
    rows = tsreason.export(tmp_path / "data", tmp_path, rendering="plot").read_text(encoding="utf-8").splitlines()
    images = [json.loads(row)["images"][0] for row in rows]
    assert len(images) == 12 and len(set(images)) == 4
    assert (tmp_path / images[0]).read_bytes().startswith(b"\x89PNG")


def own_scenario(path, **changes):
    causes = [
        {
            "title": mark,
            "text": f"a <b>{mark}</b> {{0}} occurs",
            "mark": mark,
            "lever": "inflow",
            "change": change,
            "why": "So.",
        }
        for mark, change in (("rise", 1.5), ("fall", 0.6), ("hump", 1.6), ("dip", 0.5))
    ]
    scenario = {
        "name": "bucket",
        "setting": "the level of a bucket",
        "unit": "cm",
        "freq": "h",
        "mechanism": "bucket",
        "level": 30,
        "input": {"name": "the tap", "lever": "inflow", "change": 1.5},
        "notices": {"up": "a refill", "down": "a rinse"},
        "causes": causes,
    }
    path.write_text(yaml.safe_dump({"scenarios": [scenario | changes]}), encoding="utf-8")
    return path


def test_a_users_own_mechanism_reaches_the_workers(tmp_path):
    script = f"""
import tsreason
level = lambda drive: drive.levers["inflow"] + 0.03 * drive.noise * drive.normal[0]
tsreason.register_mechanism(tsreason.Mechanism("bucket", "A bucket.", level, ("inflow",)))
own = {str(own_scenario(tmp_path / "own.yaml"))!r}
tsreason.generate(series=72, out="data", scenarios=own, length=4096, tasks=["etiology"], workers=2)
tsreason.gallery("page", scenarios=own, series=8)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    data = read_dataset(tmp_path / "data")
    assert len(data.series) == len(data.items) == 72
    assert "A <b>rise</b> {0} occurs." in data.items[0].target.options
    page = (tmp_path / "page" / "gallery.md").read_text(encoding="utf-8")
    assert r"\<b\>rise" in page and "<b>" not in page and (tmp_path / "page" / "gallery" / "bucket.png").exists()


@pytest.mark.parametrize("name", sorted(suite_files().keys() - {"ladder"}))  # which test_ladder.py checks
def test_a_suite_has_its_pinned_items_from_the_test_split(name):
    suite = load_suite(name)
    assert suite.fingerprint == yaml.safe_load(suite_files()[name].read_text(encoding="utf-8"))["fingerprint"]
    assert {item.traits.split for item in suite.items} == {"test"}
    assert {item.task for item in suite.items} == {"etiology", "qa", "whatif", "forecast"}


def test_a_suite_whose_items_changed_does_not_pass_for_the_pinned_one(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_bytes("Series: 4\r\nTasks: [QA]\r\nfingerprint: abc\r\n".encode("utf-16"))
    suite = load_suite(path)
    assert suite.name == "mine v1 (altered)" and "cannot be compared" in suite.notes[0]


def test_a_stored_dataset_opens_whole_and_a_newer_one_is_refused(tmp_path):
    data = read_dataset(STORED / "dataset-1")
    assert (len(data.series), len(data.items)) == (24, 24)
    assert fingerprint((), (), fingerprint(data.series.values(), data.items)) == data.fingerprint
    shutil.copytree(STORED / "dataset-1", tmp_path / "newer")
    (tmp_path / "newer" / "tsreason.json").write_text('{"format": 99}')
    with pytest.raises(tsreason.InputError, match="Upgrade tsreason"):
        read_dataset(tmp_path / "newer")
