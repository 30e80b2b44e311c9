"""A language model as the reader of captions, for `forecast --reader`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tsreason.errors import RunError
from tsreason.forecasters.adjustments import Adjustment
from tsreason.forecasters.calendar import Calendar
from tsreason.forecasters.language.guided import Guided, parse
from tsreason.forecasters.language.method import texts
from tsreason.forecasters.reader.passages import sentences_of
from tsreason.forecasters.readings import NO_CHANGE, OUTSIDE, Reading, Unused, in_words
from tsreason.llm.protocol import Model, Reply, Request
from tsreason.progress import progress
from tsreason.records import History

MAX_TOKENS = 768  # for a local model that does not think first


def _reading(found: Sequence[Adjustment], history: History, horizon: int) -> Reading:
    """An adjustment that is given twice counts once."""
    calendar = Calendar(history, horizon)
    # A ramp or a fade with no end takes the whole forecast.
    ended = [
        replace(one, end=calendar.steps) if one.shape in ("ramp", "fade") and one.end == np.inf else one
        for one in found
    ]
    kept = {in_words(one, calendar): one for one in ended if one.weights(calendar.steps).any()}.values()
    # A model that does not say where an adjustment came from may have used any sentence.
    unused = [
        Unused(sentence, OUTSIDE if any(sentence in one.source for one in found) else NO_CHANGE)
        for sentence in sentences_of(history.caption)
        if all(one.source and sentence not in one.source for one in kept)
    ]
    return Reading(tuple(kept), tuple(unused))


class LanguageReader:
    def __init__(self, name: str, model: Model, is_local: bool, max_tokens: int | None) -> None:
        self.name, self.model, self.max_tokens = name, model, max_tokens
        self.method = Guided(local=is_local)

    def _request(self, history: History, horizon: int, attempt: int) -> Request:
        calendar = Calendar(history, horizon)
        today = f"{calendar.latest:%A}" if calendar.dated else ""
        details = {"sentences": sentences_of(history.caption), "id": history.id, "weekday": today}
        (request,) = self.method.requests(history, horizon, True, attempt, **details)
        limited = self.method.local and not self.model.may_think and self.max_tokens is None
        return replace(request, max_tokens=MAX_TOKENS if limited else self.max_tokens)

    def read(self, histories: Sequence[History], horizon: int) -> list[Reading]:
        """A reply that cannot be read is asked for again. If none can, that is an error, and no forecast."""
        readings = {at: Reading() for at, history in enumerate(histories) if not history.caption.strip()}
        last = Reply("failed")
        with progress(f"Reading captions with {self.name}", len(histories) - len(readings)) as advance:
            for attempt in range(self.method.attempts):
                waiting = [at for at in range(len(histories)) if at not in readings]
                requests = [self._request(histories[at], horizon, attempt) for at in waiting]
                for position, reply in self.model.ask(requests) if requests else ():
                    history = histories[waiting[position]]
                    text = "".join(texts([reply]))
                    if (found := parse(text, Calendar(history, horizon), sentences_of(history.caption))) is None:
                        last = reply
                        continue
                    readings[waiting[position]] = _reading(found, history, horizon)
                    advance(1)
        if len(readings) < len(histories):
            reasons = {"ok": f"it wrote {last.text[:200]!r}", "cut": "its reply was cut off, so raise --max-tokens"}
            reason = reasons.get(last.status, last.text)
            raise RunError(f"{self.name} gave no usable reading in {self.method.attempts} tries: {reason}")
        return [readings[at] for at in range(len(histories))]
