import json
import re
from dataclasses import replace

import pytest
from made_runs import questions
from own_items import cli
from planted_leaks import LEAKS, clean_rows, dataset, leaky_rows

import tsreason
from tsreason.api.suites import load_suite
from tsreason.errors import InputError
from tsreason.io.store.columns import make_dataset
from tsreason.io.store.reading import read_dataset


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def probe(audit, name):
    return next(one for one in audit.probes if one.name == name)


@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_in_a_fifth_of_the_items_is_found_by_its_own_probe(leak):
    audit = tsreason.audit(dataset(leaky_rows(leak, seed=0)[0]))
    found = probe(audit, LEAKS[leak][1])
    assert audit.leak and found.verdict == "leak" and found.low > found.chance
    assert sum(one.verdict == "leak" for one in audit.probes) <= 2


@pytest.mark.parametrize("style", ["words", "numbers", "causes"])
def test_clean_items_pass(style):
    assert not tsreason.audit(dataset(clean_rows(0, style=style))).leak


def test_copies_of_an_item_stay_in_one_fold():
    copies = [row | {"id": f"{row['id']}-{copy}"} for row in clean_rows(1, 200) for copy in range(5)]
    audit = tsreason.audit(dataset(copies))
    assert (audit.leak, audit.clusters) == (False, 50)


@pytest.mark.parametrize("count", [1, 3, 40])
def test_a_few_items_are_too_few_to_tell(count):
    audit = tsreason.audit(dataset(clean_rows(0, count)))
    assert audit.verdict == "too few items to tell"
    assert json.loads(json.dumps(audit.as_json(), allow_nan=False))["leak"] is False


def test_our_suite_passes_with_text_probes_exactly_at_chance_and_captions_outside_the_verdict():
    audit = tsreason.audit(load_suite("quick"))
    assert not audit.leak
    assert probe(audit, "question-words").accuracy == pytest.approx(0.25)
    assert probe(audit, "caption-overlap").accuracy > 0.3


def test_faulty_options_and_shared_series_are_named():
    rows = [row | {"split": "train"} for row in clean_rows(0, 200)]
    rows[0]["split"], rows[5]["options"], rows[6]["options"] = "test", ["a", "b", "c", " "], ["a b", "a  b", "c", "d"]
    audit = tsreason.audit(dataset(rows))
    assert (audit.leak, audit.blank_options, audit.duplicate_options) == (False, ("q5",), ("q6",))
    assert audit.shared_series == ({"splits": ["test", "train"], "items": ["q0", "q1"]},)


@pytest.mark.parametrize("leak", ["longest", "marker word", "mean tells the place"])
def test_the_filter_drops_the_leaking_items_and_does_not_overshoot(tmp_path, leak):
    rows, planted = leaky_rows(leak, seed=1)
    audit = tsreason.audit(dataset(rows), filter=tmp_path / "subset")
    kept = {item.id for item in read_dataset(tmp_path / "subset").items}
    assert audit.leak and not audit.filtered.leak
    assert len(kept & planted) < 60 and len(kept - planted) > 720
    assert not tsreason.audit(tmp_path / "subset", seed=5).leak


def test_the_command_prints_json_keeps_a_users_fields_and_replaces_nothing(tmp_path):
    items = write(tmp_path / "items.jsonl", [row | {"mine": 1} for row in leaky_rows("first", 0, 400, 0.5)[0]])
    found = json.loads(cli("audit", items, "--json", "--filter", tmp_path / "kept.jsonl").stdout)
    kept = [json.loads(line) for line in (tmp_path / "kept.jsonl").read_text().splitlines()]
    assert (found["leak"], found["filtered"]["leak"], found["filtered"]["items"]) == (True, False, len(kept))
    assert all(row["mine"] for row in kept)
    assert 0.18 < sum(row["answer"] == 0 for row in kept) / len(kept) < 0.32
    for taken in (items, tmp_path):
        with pytest.raises(InputError, match="exists already"):
            tsreason.audit(items, filter=taken)


def test_nothing_is_written_if_every_item_leaks(tmp_path):
    rows = [row | {"id": f"[red]{row['id']}"} for row in leaky_rows("first", 0, 100, share=1)[0]]
    done = cli("audit", write(tmp_path / "items.jsonl", rows), "--filter", tmp_path / "subset")
    assert done.returncode == 1 and "Worst items: [red]q" in done.stdout
    assert not (tmp_path / "subset").exists()


def test_a_model_that_needs_no_series_shows_a_leak_that_no_probe_sees(tmp_path):
    rows, prompts = clean_rows(0, 300), []
    known = {row["question"]: "ABCD"[row["answer"]] for row in rows[::2]}

    def model(prompt):
        prompts.append(prompt)
        return known.get(prompt.rpartition("Question: ")[2].split("\n")[0], "A")

    audit = tsreason.audit(dataset(rows), model={"sage": model}, out=tmp_path / "run", filter=tmp_path / "subset")
    assert [one.name for one in audit.probes if one.verdict == "leak"] == ["sage (blind)"]
    assert audit.leak and not audit.filtered.leak
    assert len(prompts) == 300 and not any("Series:" in prompt for prompt in prompts)


@pytest.mark.parametrize(("answered", "verdict"), [(4, "leak"), (0, "too few items to tell")])
def test_refusals_do_not_pass_for_a_clean_benchmark(tmp_path, answered, verdict):
    """The model knows every answer without the series, and gives one in four of them, or none."""
    data = questions(groups=40, sets=5, matched=False)
    items = [replace(item, question=f"What of {item.id}?", set_id=item.id) for item in data.items]
    keys = {item.question: "ABCD"[item.target.answer] for item in (items[::answered] if answered else ())}

    def model(prompt):
        return keys.get(re.search(r"What of .*\?", prompt)[0], "I would rather not say.")

    audit = tsreason.audit(make_dataset("known", data.series.values(), items), model=model, out=tmp_path)
    assert audit.verdict == verdict
    assert f"leaves out {800 - len(keys)} of 800 replies" in " ".join(audit.notes)


def test_items_that_are_tagged_as_needing_no_order_are_not_held_against_the_values():
    data = dataset(leaky_rows("occurs in the series", seed=0, count=400, share=1)[0])
    tagged = [replace(item, traits=replace(item.traits, tags=("no-order",))) for item in data.items]
    assert probe(tsreason.audit(data), "unordered-values").accuracy > 0.7
    audit = tsreason.audit(make_dataset("tagged", data.series.values(), tagged))
    assert probe(audit, "unordered-values").accuracy == pytest.approx(0.25)
    assert "400 items are tagged no-order" in " ".join(audit.notes)
