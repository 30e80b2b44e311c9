"""Every kind of the ladder, on seeds that no suite uses."""

import json
import re
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from shallow_guessers import best_constant, best_shallow

from tsreason.api.generate import build_in_memory
from tsreason.records import Readings
from tsreason.records.targets.number import Number
from tsreason.render.conditions import show
from tsreason.tasks.designs import design_of
from tsreason.tasks.kind import kinds
from tsreason.tasks.ladder.kind import ladder_kinds
from tsreason.tasks.solver import reply_of, worked_answer

KINDS = list(ladder_kinds())


@cache
def drawn(kind, level, sets=3, seed=31, split=None):
    block = build_in_memory(design_of(kinds=kind, levels=level, sets=sets, seed=seed, split=split))
    return list(zip(block.items, block.series, strict=True))


def table_of(series):
    return {channel.name: channel.values for channel in series.channels}


def test_each_task_has_three_kinds_whose_names_are_their_own():
    assert [kind.task for kind in ladder_kinds().values()] == ["etiology"] * 3 + ["qa"] * 3 + ["whatif"] * 3
    assert kinds().keys().isdisjoint(KINDS)


@pytest.mark.parametrize("level", [0, 1, 2, 3, 5, 7])
@pytest.mark.parametrize("kind", KINDS)
def test_the_observer_finds_the_answer_from_the_readings_without_the_key(kind, level):
    scores = []
    for item, series in drawn(kind, level, sets=3 if level == 7 else 7):
        hidden = replace(item, target=replace(item.target, answer=None), evidence="")
        scores.append(item.target.score(item.target.read(reply_of(hidden, [Readings(series.channels)]))))
    assert np.mean(scores) >= 0.85


@pytest.mark.parametrize("kind", KINDS)
def test_the_observer_is_lost_on_a_siblings_readings(kind):
    pairs = drawn(kind, 4)
    swapped = [(item, pairs[at ^ 1][1]) for at, (item, _) in enumerate(pairs)]
    replies = [(item.target, reply_of(item, [Readings(series.channels)])) for item, series in swapped]
    assert np.mean([target.score(target.read(reply)) for target, reply in replies]) < 0.2


@pytest.mark.parametrize("level", [0, 1, 2, 4, 8, 12])
@pytest.mark.parametrize("kind", KINDS)
def test_siblings_share_every_word_and_no_reply_is_right_for_two(kind, level):
    pairs = drawn(kind, level, sets=7 if level < 8 else 1)
    for first in range(0, len(pairs), 4):
        four = pairs[first : first + 4]
        blind = {(show([s], False, "blind", "values").text, i.question, i.target.instruction, i.query) for i, s in four}
        assert len(blind) == 1
        for (one, _), (other, _) in combinations(four, 2):
            assert one.target.score(one.target.read(one.target.right_reply)) == 1
            assert other.target.score(one.target.answer) < 1
            if isinstance(one.target, Number):
                assert (
                    one.target.score(between := (one.target.answer + other.target.answer) / 2)
                    + other.target.score(between)
                    < 2
                )


@pytest.mark.parametrize("kind", KINDS)
def test_level_0_is_a_few_whole_numbers_and_each_level_is_longer_up_to_a_limit(kind):
    for _, series in drawn(kind, 0, sets=7):
        assert len(series.channels) <= 2 and 6 <= len(series.values) <= 12
        assert np.array_equal(series.readings, series.readings.round())
    firsts = [drawn(kind, level, sets=1)[0] for level in range(1, 10)]
    assert np.all(np.diff([len(series.readings) for _, series in firsts]) > 0)
    # No tokenizer spends more than a token on a character of ASCII.
    item, series = firsts[-1]
    assert len(show([series], False, "series", "values", labelled=True).text + item.question) < 100_000


@pytest.mark.parametrize("kind", KINDS)
def test_guessing_does_not_pay_at_level_4(kind):
    pairs, others = drawn(kind, 4, 12, split="test"), drawn(kind, 4, 12, 32, "test")
    assert best_shallow(pairs) < 0.4
    assert best_constant([item for item, _ in others], [item for item, _ in pairs]) < 0.15


def test_a_worked_answer_gives_steps_and_never_a_wrong_answer():
    for kind in KINDS:
        item, series = drawn(kind, 2)[0]
        worked = worked_answer(item, [series])
        assert item.target.score(item.target.read(worked)) == 1 and len(worked.partition("Answer:")[0]) > 60
        other = drawn(kind, 2)[1][1]
        assert worked_answer(item, [other]) == f"Answer: {item.target.right_reply}"


# Keys worked out a second way, from the words of the question.


def test_the_balances_in_the_question_hold_for_all_but_the_faulty_meter():
    for item, series in drawn("sensors", 1, sets=7):
        table, [(faulty, _)] = table_of(series), item.target.answer
        for sides in re.findall(r"^- (.*) = (.*)$", item.question, re.M):
            entering, leaving = (side.split(" + ") for side in sides)
            holds = np.array_equal(sum(table[name] for name in entering), sum(table[name] for name in leaving))
            assert holds == (faulty not in entering + leaving)


def test_the_law_in_the_question_holds_until_the_step_of_the_change():
    for item, series in drawn("changes", 1, sets=7):
        outside, side, reading, device = table_of(series).values()
        law = re.search(r"reading \+ (.*), all from", item.question)[1].replace("+ ", "+").replace("- ", "-")
        exchange, strength, gain, steady = map(float, re.findall(r"[-+]?\d[\d.]*", law))
        expected = reading + exchange * (outside - reading) + strength * device + gain * side + steady
        misses, [(*_, step)] = np.abs(reading[1:] - expected[:-1]), item.target.answer
        assert misses[: step - 2].max() < misses[step - 2 :].min()


def test_the_key_of_a_rule_replays_every_switch():
    for item, series in drawn("rule", 3, sets=7):
        columns = list(table_of(series).values())
        for (_, on, off, delay), readings, states in zip(item.target.answer, columns[::2], columns[1::2], strict=True):
            for row in range(3, len(states)):
                seen = readings[row - delay]
                turns_on, turns_off = (seen <= on, seen >= off) if on < off else (seen >= on, seen <= off)
                assert states[row] == (1 if turns_on else 0 if turns_off else states[row - 1])


def test_what_if_keys_follow_from_a_straight_line_where_the_law_is_one():
    def line(item, series):
        output, *inputs = table_of(series).values()
        return output, inputs[0], np.polyfit(inputs[0], output, 1)[0]

    for item, series in drawn("effect", 1, sets=7):
        _, values, slope = line(item, series)
        first, last = map(int, re.search(r"from step (\d+) to step (\d+)", item.question).groups())
        share = 0.5 if "half" in item.question else 1
        assert item.target.answer == pytest.approx(share * slope * values[first - 1 : last].sum(), rel=0.02)
    for item, series in drawn("limit", 1, sets=7):
        output, values, slope = line(item, series)
        limit = int(re.search(r"which is (\d+)", item.question)[1])
        assert item.target.answer == pytest.approx(100 * ((output - limit) / (slope * values)).max(), abs=1)
    for item, series in drawn("attribution", 2, sets=7):
        before, after = np.split(series.values, 2)
        total = sum(change for _, change in item.target.answer)
        assert total == pytest.approx(after.mean() - before.mean(), abs=item.target.parts[1].tolerance / 2)


def test_the_observer_is_told_no_link_or_balance_that_the_question_withholds():
    for kind, level in (("faults", 4), ("cycles", 4), ("links", 2), ("sensors", 7), ("changes", 4)):
        query = json.loads(drawn(kind, level, sets=1)[0][0].query)
        assert not any(query.get(name) for name in ("links", "balances", "usual"))
