"""Small runs whose right scores are known in advance, for the tests of analysis and reporting."""

from dataclasses import replace

import numpy as np
from scipy.stats import norm

from tsreason.io.store.columns import make_dataset
from tsreason.records import DECILES, Answer, Channel, ForecastTarget, Item, Run, Series, Texts, Traits
from tsreason.records.targets.choice import Choice

OPTIONS = ("in January", "in February", "in March", "in April")
ORIGIN, HORIZON = 48, 12
AFFECTED = (4, 5, 6)


def _series(name, values, group):
    setting = f"the level of pond {group}"
    return Series(
        name, (Channel(values.round(2), unit="cm"),), setting, "2021-01-01", "D", Texts(caption=f"About {name}")
    )


def with_unit(series, unit):
    return replace(series, channels=(Channel(series.values, unit=unit),))


def with_traits(item, **traits):
    return replace(item, traits=replace(item.traits, **traits))


def questions(groups=12, sets=10, name="made", bare=False, **fields):
    """Matched sets of four. Every fifth kind is an etiology question."""
    rng, series, items = np.random.default_rng(0), [], []
    for group in range(groups):
        series += [_series(f"s{group}-{sibling}", rng.normal(size=60).cumsum(), group) for sibling in range(4)]
        for kind in range(sets):
            usual = {"group": f"g{group}", "scenario": f"g{group}", "matched": True, "checked": True}
            usual |= {"skill": ("trend", "noise")[kind % 2], "domain": ("water", "air", "soil")[group % 3]}
            traits, asked = Traits(**usual | fields), f"When does thing {kind} happen?"
            task, set_id = "qa" if kind % 5 else "etiology", f"set{group}-{kind}"
            for at, answer in enumerate(rng.permutation(4).tolist()):
                names = f"{set_id}-{at}", task, f"kind{kind}", set_id, (f"s{group}-{at}",)
                items.append(
                    Item(*names, Choice(OPTIONS, answer), traits, asked, bare, evidence="The numbers show it.")
                )
    return make_dataset(name, series, items)


def forecasts(groups=12, each=4, **context):
    """Noise, with a jump of 10 in the affected steps."""
    rng, series, items = np.random.default_rng(1), [], []
    context = {"captions": {"numbers": "The sluice is shut for three days."}, "affected": AFFECTED} | context
    for group in range(groups):
        for at in range(each):
            values = 50 + rng.normal(size=ORIGIN + HORIZON) + at * np.sin(np.arange(ORIGIN + HORIZON) / 3)
            values[ORIGIN + np.array(AFFECTED)] += 10
            name, kind = f"f{group}-{at}", ("scheduled", "bound")[at % 2]
            series.append(_series(name, values, group))
            target = ForecastTarget(ORIGIN, HORIZON, **context)
            items.append(Item(name, "forecast", kind, name, (name,), target, Traits(f"g{group}")))
    return make_dataset("made", series, items)


def chooser(data, model, **by_condition):
    """Answers from a function of the item for each condition. It returns an option, None to refuse, or a status."""
    for condition, choose in by_condition.items():
        for item in (item for item in data.items if item.task != "forecast"):
            choice = choose(item)
            status = choice if isinstance(choice, str) else "unparsed" if choice is None else "ok"
            prompt = f"Read this.\n\n{data.series[item.series_ids[0]].setting}\n\n{item.question}"
            yield Answer(
                model,
                item.id,
                condition,
                status,
                choice if status == "ok" else None,
                prompt=prompt,
                reply=f"I say {choice}",
            )


def forecaster(data, model, **jumps):
    """Answers that foresee, under each condition, the given share of the jump."""
    for condition, share in jumps.items():
        for item in (item for item in data.items if item.task == "forecast"):
            median = np.full(HORIZON, 50.0)
            median[list(AFFECTED)] += 10 * share
            yield Answer(model, item.id, condition, "ok", quantiles=median[:, None] + norm.ppf(DECILES))


def run(data, *answers, name="run", settings=None):
    listed = tuple(answer for each in answers for answer in each)
    return Run(name, data, {answer.model: settings or {} for answer in listed}, listed)


def knows(share, seed=0):
    """Right on about this share of items, and guessing on the rest."""
    rng = np.random.default_rng(seed)
    return lambda item: item.target.answer if rng.random() < share else int(rng.integers(len(item.target.options)))


def always_a(item):
    return 0


def mixed_run(name="run"):
    """All that a report can show."""
    asked, ahead = questions(), forecasts()
    data = make_dataset("made", [*asked.series.values(), *ahead.series.values()], asked.items + ahead.items)
    return run(
        data,
        chooser(data, "reader", series=knows(0.6), blind=always_a),
        chooser(data, "guesser", series=knows(0), blind=always_a),
        forecaster(data, "patch", history=0, caption=0),
        forecaster(data, "reader", history=0, caption=0.6, placebo=0, swapped=-0.5),
        forecaster(data, "oracle", history=0, caption=1),
        name=name,
    )


def row(frame, **where):
    """The one row of a DataFrame that has these values."""
    found = frame[(frame[list(where)] == list(where.values())).all(axis=1)]
    assert len(found) == 1, f"{len(found)} rows have {where}"
    return found.iloc[0]


NASTY = "=1+1 </script><img src=x onerror='window.hacked=1'> {{ 7*7 }} [red]x[/red] \\input{a} 5% a_b | \x1b[2J é"


def nasty_run():
    """`NASTY` in every text that comes from a user or a model."""
    plain = mixed_run()
    series = [
        replace(with_unit(one, NASTY), setting=NASTY, texts=Texts(caption=NASTY)) for one in plain.data.series.values()
    ]
    items = [
        replace(item, kind=NASTY + item.kind, target=replace(item.target, captions={"numbers": NASTY}))
        if item.task == "forecast"
        else replace(
            with_traits(item, skill=NASTY + item.traits.skill),
            question=NASTY,
            target=Choice((NASTY, *OPTIONS[1:]), item.target.answer),
            evidence=NASTY,
        )
        for item in plain.data.items
    ]
    texts = {"model": NASTY, "prompt": f"{NASTY}\n\n{NASTY}\n", "reply": NASTY + "\ud800", "probabilities": (0.25,) * 4}
    answers = [replace(answer, **texts) for answer in plain.answers if answer.model == "reader"]
    return run(make_dataset(NASTY, series, items, notes=(NASTY,)), answers, name=NASTY, settings={"method": NASTY})
