"""One model under several renderings or methods, each of which is an entrant of its own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from tsreason.errors import InputError
from tsreason.options.evaluation import Rows
from tsreason.records.targets.choice import Choice
from tsreason.runs.entrants.language.entrant import LanguageEntrant
from tsreason.runs.entrants.language.setup import Setup
from tsreason.runs.entrants.language.speaker import Speaker
from tsreason.runs.settings import Settings


def rows_of(
    model: str, speaker: Speaker, setup: Setup, rows: Rows, stored: Mapping[str, Settings]
) -> Iterator[LanguageEntrant]:
    """A row's name has what sets it apart, as in "hf:name (plot)". `stored` has a resumed run's settings, by name."""
    prompters = [setup.prompter.in_rendering(rendering) for rendering in rows.renderings]
    methods: Sequence[str | None] = rows.method or [setup.asking.method]
    if {"logprob", "text"} <= set(methods) and not setup.prompter.data.having(Choice):
        raise InputError("--method logprob and text differ only on questions with options, and these items have none.")
    for number, (prompter, method) in enumerate(product(prompters, methods)):
        apart = [prompter.style.rendering] * (len(prompters) > 1) + [str(method)] * (len(methods) > 1)
        name = f"{model} ({', '.join(apart)})" if apart else model
        own = replace(setup, prompter=prompter, asking=replace(setup.asking, method=method), forecasts=number == 0)
        yield LanguageEntrant(name, speaker, own, stored.get(name))
