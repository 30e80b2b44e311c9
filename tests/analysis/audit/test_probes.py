import numpy as np
import pytest
from planted_leaks import LEAKS, clean_rows, dataset, leaky_rows

from tsreason.analysis.audit import encoding, probes
from tsreason.analysis.audit.filtering import without_leaks
from tsreason.analysis.audit.findings import examine, sheet_of
from tsreason.analysis.audit.learner import deal, guess
from tsreason.api.suites import load_suite


def audit(data):
    return examine(data, np.random.default_rng(0))


@pytest.fixture
def batches(monkeypatch):
    """Makes batches small, and lists the size of each one that is probed."""
    sizes = []

    def counted(sheet, features, folds):
        sizes.append(len(sheet.items))
        return guess(sheet, features, folds)

    for name, value in {"MOST_AT_ONCE": 300, "BATCH": 250, "STRETCH": 10, "guess": counted}.items():
        monkeypatch.setattr(probes, name, value)
    return sizes


@pytest.mark.parametrize("leak", ["longest", "marker word"])
def test_batches_score_every_item_and_find_and_filter_a_leak(batches, leak):
    rows, planted = leaky_rows(leak, seed=0)
    found = {one.name: one for one in audit(dataset(rows)).probes}[LEAKS[leak][1]]
    assert (found.verdict, found.n, set(batches)) == ("leak", 1000, {250})
    assert set(found.worst_items) <= planted
    subset = without_leaks(dataset(rows), np.random.default_rng(0), (), lambda share: None)
    assert len(subset.items) > 700 and not audit(subset).leak


def test_batches_do_not_learn_an_answer_from_a_copy_of_its_item(batches):
    copies = [row | {"id": f"{row['id']}-{copy}"} for row in clean_rows(1, 200) for copy in range(5)]
    assert not audit(dataset(copies)).leak


def test_batches_keep_matched_sets_whole_and_follow_the_seed(batches):
    found = audit(load_suite("quick"))
    assert max(batches) < found.items
    assert found.probes[0].accuracy == pytest.approx(0.25)
    assert found.as_json() == audit(load_suite("quick")).as_json()


def test_the_size_of_a_chunk_changes_nothing(monkeypatch):
    data = dataset(leaky_rows("echoes the question", seed=0, count=200)[0])
    whole = audit(data).as_json()
    monkeypatch.setattr(encoding, "CHUNK", 99)
    assert audit(data).as_json() == whole


def test_options_that_share_a_row_score_as_with_a_row_each(monkeypatch):
    rows = leaky_rows("cue in the question", seed=0, count=200)[0]
    copies = [row | {"id": f"{row['id']}-copy"} for row in rows[::3]]
    sheet = sheet_of(dataset(rows + copies))
    folds = deal(sheet, np.ones(len(sheet.items), bool), np.random.default_rng(0))
    shared = probes.Clues(sheet).question_words()
    monkeypatch.setattr(probes, "codes", lambda labels: np.arange(len(list(labels))))  # no two rows count as alike
    apart = probes.Clues(sheet).question_words()
    assert (shared.own.shape[0], apart.own.shape[0]) == (4 * len(rows), 4 * len(sheet.items))
    np.testing.assert_allclose(guess(sheet, shared, folds), guess(sheet, apart, folds), atol=1e-9)
