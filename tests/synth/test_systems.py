"""The catalogue of systems, and users' own."""

from collections import Counter

import pytest
import yaml

import tsreason
from tsreason.errors import InputError
from tsreason.io.store.reading import read_dataset
from tsreason.synth.systems.catalogue import FORMS, bundled_systems, read_systems

KITCHEN = {
    "name": "kitchen",
    "form": "network",
    "setting": "the open orders at the stations of a kitchen",
    "freq": "min",
    "unit": "orders",
    "level": 40,
    "part": "station",
    "spread": "A rush at a station reaches the stations after it.",
    "tiers": [["till", "phone"], ["grill", "fryer"], ["pass"]],
    "faults": {"lasting": "absent cook", "growing": "cooling oil", "passing": "spill"},
    "job": "a delivery",
    "hidden": "the noise in the room",
}


def saved(tmp_path, *systems):
    (tmp_path / "own.yaml").write_text(yaml.safe_dump({"systems": list(systems)}))
    return tmp_path / "own.yaml"


def test_every_form_has_three_systems_to_test_on_and_others_to_train_on():
    counts = Counter((system.form, system.split) for system in bundled_systems())
    assert all(
        counts[form, "test"] >= 3 and counts[form, "train"] >= 3 and counts[form, "validation"] for form in FORMS
    )
    assert len({system.domain for system in bundled_systems() if system.split == "test"}) >= 8


def test_a_users_system_gets_the_kinds_of_its_form_at_any_level_even_with_few_names(tmp_path):
    tsreason.generate(out=tmp_path / "data", systems=saved(tmp_path, KITCHEN), levels="0,2,6", sets=1, workers=1)
    assert {item.kind for item in read_dataset(tmp_path / "data").items} == {"faults", "links", "cycles"}
    report = tsreason.evaluate("solver", tmp_path / "data", tmp_path / "run", conditions="series")
    assert report.ladder.score.mean() > 0.9
    assert "grill 2" in report.answers.prompt.iloc[-1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"form": "netwerk"}, "Did you mean 'network'"),
        ({"tiers": [["till"], ["Till"]]}, "'till' is taken"),
        ({"tiers": [["till"], ["spill"]]}, "'spill' is taken"),
        ({"tiers": [["till"], ["grill, left"]]}, "only letters, digits and hyphens"),
        ({"tiers": [["till"]]}, "tiers"),
        ({"freq": "often"}, "freq"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_a_faulty_system_is_refused_by_name(tmp_path, change, message):
    with pytest.raises(InputError, match=f"own.yaml, system kitchen.*{message}"):
        read_systems(saved(tmp_path, KITCHEN | change))
