from dataclasses import dataclass
from functools import partial

import pytest

from tsreason.llm.identity import identity_of, name_of

LETTER = "A"


def spelled():
    return LETTER


def through_a_helper(prompt):
    return spelled()


def nth(prompt, index):
    return "ABCD"[index]


def closed_over(index):
    return lambda prompt: "ABCD"[index]


@dataclass
class Holder:
    index: int
    calls: int = 0

    def __call__(self, prompt):
        self.calls += 1
        return "ABCD"[self.index]


@pytest.mark.parametrize(
    "build", [closed_over, Holder, lambda index: partial(nth, index=index), lambda index: Holder(index).__call__]
)
def test_other_settings_make_another_model_and_being_used_does_not(build):
    used = build(0)
    used("")
    assert identity_of(used) == identity_of(build(0)) != identity_of(build(1))


def test_a_notebooks_global_counts_even_behind_a_helper(monkeypatch):
    before = identity_of(through_a_helper)
    monkeypatch.setitem(globals(), "LETTER", "B")
    assert identity_of(through_a_helper) != before


def test_counters_and_logs_do_not_count():
    calls, log = 0, []

    def model(prompt):
        nonlocal calls
        calls += 1
        log.append(prompt)

    before = identity_of(model)
    model("")
    assert identity_of(model) == before


def test_a_model_is_named_after_its_function_or_class():
    assert [name_of(one) for one in (partial(nth, index=0), Holder(0))] == ["nth", "Holder"]
