"""Reading part of a dataset, and datasets of version 1."""

import json
import shutil
from collections import Counter, defaultdict
from itertools import zip_longest
from pathlib import Path
from zlib import crc32

import pyarrow.parquet as pq
import pytest

import tsreason
from tsreason.errors import InputError
from tsreason.io.store import reading
from tsreason.io.store.columns import fingerprint
from tsreason.io.store.reading import open_dataset, read_dataset
from tsreason.io.store.shards import as_one_shard
from tsreason.tasks.selection import select

FIRST = Path(__file__).parents[2] / "stored" / "dataset-1"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two blocks, in all three splits."""
    content = {"length": 64, "questions": 2, "whatif_questions": 1, "workers": 1}
    return tsreason.generate(640, out=tmp_path_factory.mktemp("made") / "data", **content).path


@pytest.fixture(scope="module")
def whole(folder):
    return read_dataset(folder)


def first_sets(items, limit):
    """The rule of `--limit`, with everything in memory."""
    sets = defaultdict(lambda: defaultdict(list))
    for item in items:
        sets[item.task][item.set_id].append(item)
    queues = []
    for own in sets.values():
        turns, ranked = Counter(), []
        for members in sorted(own.values(), key=lambda members: crc32(members[0].set_id.encode())):
            turns[members[0].traits.group] += 1
            ranked.append((turns[members[0].traits.group], len(ranked), members))
        queues.append([members for *_, members in sorted(ranked)])
    order = [item.id for turn in zip_longest(*queues) for members in filter(None, turn) for item in members]
    return set(order[: max(limit // 4, 1) * 4])


@pytest.mark.parametrize("limit", [1, 4, 30, 500, 10**6])
@pytest.mark.parametrize(("tasks", "split"), [(None, None), (["qa", "forecast"], "test")])
def test_a_selection_from_disk_is_the_one_from_memory(folder, whole, tasks, split, limit):
    lazy, eager = (
        select(source, tasks, split, limit).whole() for source in (open_dataset(folder), as_one_shard(whole))
    )
    assert (lazy.fingerprint, list(lazy.series)) == (eager.fingerprint, list(eager.series))
    assert fingerprint(lazy.series.values(), lazy.items) == fingerprint(eager.series.values(), eager.items)
    wanted = [item for item in whole.items if not tasks or (item.task in tasks and item.traits.split == split)]
    assert {item.id for item in lazy.items} == first_sets(wanted, limit)
    assert (lazy.fingerprint == whole.fingerprint) == (len(lazy.items) == len(whole.items))


def test_only_the_selected_rows_become_records(folder, monkeypatch):
    rows, items_in, series_in = Counter(), reading.items_in, reading.series_in
    monkeypatch.setattr(reading, "items_in", lambda table: rows.update(items=len(table)) or items_in(table))
    monkeypatch.setattr(reading, "series_in", lambda table: rows.update(series=len(table)) or series_in(table))
    data = select(open_dataset(folder), limit=20).whole()
    assert rows == {"items": 20, "series": len(data.series)}


def test_a_file_that_is_read_is_checked_by_its_content_and_not_by_its_bytes(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "data")
    true, path = select(open_dataset(folder), limit=40).whole(), copy / "items" / "test-000000.parquet"
    pq.write_table(table := pq.read_table(path), path, compression="gzip")
    assert select(open_dataset(copy), limit=40).whole().fingerprint == true.fingerprint
    pq.write_table(table.slice(4), path)
    with pytest.raises(InputError, match="missing or was changed"):
        select(open_dataset(copy), limit=40).whole()


def test_examples_from_shards_are_those_from_the_whole(folder, whole, tmp_path):
    for name, source in (("lazy", folder), ("eager", whole)):
        tsreason.prompts(source, tmp_path / name, split="test", limit=24, shots=12)
    assert (tmp_path / "lazy").read_text() == (tmp_path / "eager").read_text()


@pytest.mark.parametrize(("tasks", "captions"), [(None, 12), ("caption", 40), ("qa", 0)])
def test_an_export_keeps_to_its_limit(folder, tmp_path, tasks, captions):
    lines = tsreason.export(folder, tmp_path, tasks=tasks, limit=40).read_text().splitlines()
    assert len(lines) == 40 and [json.loads(line)["task"] for line in lines].count("caption") == captions


def test_generating_again_leaves_a_dataset_of_an_earlier_generator_as_it_is(tmp_path):
    copy = shutil.copytree(FIRST, tmp_path / "data")
    with pytest.raises(InputError, match="generator version 1"):
        tsreason.generate(4, 1, out=copy, questions=2, whatif_questions=1, length=64)
    assert read_dataset(copy).fingerprint == read_dataset(FIRST).fingerprint
