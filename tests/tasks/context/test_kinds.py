from collections import Counter

import pytest
from pydantic import ValidationError

from tsreason import InputError
from tsreason.api.generate import build_in_memory, design_of
from tsreason.synth.catalogue import Scenario, bundled_catalogue
from tsreason.synth.plans import Key
from tsreason.tasks.context.announcements import STATED
from tsreason.tasks.context.items import forecast_items
from tsreason.tasks.context.kinds import CONTEXTS
from tsreason.tasks.kind import kinds
from tsreason.tasks.ladder.kind import ladder_kinds


def forecasts(**options):
    return build_in_memory(design_of(seed=0, tasks=["forecast"], **options)).items


def cafe():
    return next(one for one in bundled_catalogue() if one.name == "cafe-customers").model_dump()


def test_the_kinds_take_turns_and_stay_within_the_split():
    items = forecasts(series=96, split="validation")
    assert Counter(item.kind for item in items) == dict.fromkeys(CONTEXTS, 8)
    assert {item.traits.split for item in items} == {"validation"}
    assert {item.kind for item in items if item.traits.tags == ("stated-effect",)} == set(STATED)


def test_no_kind_of_context_shares_its_name_with_a_question_since_one_option_names_both():
    assert set(CONTEXTS).isdisjoint({*kinds(), *ladder_kinds()})


def test_chosen_kinds_share_all_the_families():
    assert Counter(item.kind for item in forecasts(series=16, kinds=["holiday", "bound"])) == {"holiday": 8, "bound": 8}


def test_series_too_short_for_a_story_get_stated_effects():
    assert Counter(item.kind for item in forecasts(series=48, length=32)) == dict.fromkeys(STATED, 8)


def test_a_kind_that_nothing_suits_is_refused_with_what_it_needs():
    with pytest.raises(InputError, match="trigger needs at least 64 readings"):
        forecasts(series=8, length=32, kinds=["trigger"])


@pytest.mark.parametrize(
    ("part", "wrong", "message"),
    [
        ("effort", {"lever": "sunshine"}, "sunshine"),
        ("effort", {"change": 1.001}, "at least 1.1"),
        ("rule", {"change": 0.95}, "at most 0.9"),
        ("rule", {"limit": 0.5}, "greater than or equal to 1"),
        ("effort", {"each": 10}, "multiple of 4"),
        ("rule", {"limit": 10.5}, "one decimal"),
    ],
)
def test_influences_that_cannot_be_told_or_simulated_are_refused(part, wrong, message):
    entry = cafe()
    entry["influences"][part] |= wrong
    with pytest.raises((InputError, ValidationError), match=message):
        Scenario.model_validate(entry)


@pytest.mark.parametrize("second", ["at the station café", "At the  Station Café", "at the airport café"])
def test_a_site_that_is_named_twice_is_refused(second):
    entry = cafe()
    entry["influences"]["elsewhere"] = ["at the airport café", second]
    with pytest.raises(ValidationError, match="must all differ"):
        Scenario.model_validate(entry)


def test_an_influence_that_is_lost_in_rounding_is_refused():
    entry = cafe() | {"level": 0.1, "decimals": 0, "lookalikes": None}  # every reading rounds to zero
    with pytest.raises(InputError, match="moves the readings of the scenario cafe-customers"):
        forecast_items([(Key(Scenario.model_validate(entry), 0, 0, 64, "medium"), "planned-input")])
