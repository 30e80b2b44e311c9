"""Which of the notes that were known at an origin can still bear on its window."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache

import numpy as np
import pandas as pd

from tsreason.forecasters.calendar import Calendar
from tsreason.forecasters.reader.mentions import mentions, tidy
from tsreason.forecasters.reader.patterns import Mention
from tsreason.forecasters.reader.times import Length, Moment
from tsreason.io.tables.notes import Notes
from tsreason.io.tables.timing.frequency import spell
from tsreason.io.tables.timing.steps import DAY, Ints
from tsreason.records import History

# Characters for each kind of note, so that no number of notes of one kind can push out a note of another.
ROOM = {"ahead": 40_000, "lasting": 3_000, "undated": 3_000, "over": 2_000}
RECENT_DAYS, RECENT_HORIZONS = 90, 4  # for so long, an event that is over still explains the history
JUST_PAST = timedelta(days=31)  # "5 March" in a note of 6 March is not next year's
LONGEST_NOTICE = 400  # characters

_FOR_GOOD = re.compile(r"\b(further notice|permanent|indefinite|for good|no longer|now on|onwards?)", re.IGNORECASE)
_LASTS = re.compile(r"\b(for|last(s|ing)?|takes?)( about| around| at least| up to| some)? $", re.IGNORECASE)
_BEGINS = re.compile(r"\b(from|since|as of|after|effective|(start|begin)\w*)( on| in| the)? $", re.IGNORECASE)
_POINTS_TO_A_DAY = re.compile(
    r"\b(on|this|next|last|coming|from|to|until|till|through|by|since|and|or)\b", re.IGNORECASE
)
# Times that `mentions` does not place on the calendar.
_UNPLACED = re.compile(
    r"\b(spring|(mid)?summer|autumn|(the|this|next) fall|winter|season|easter|whitsun|pentecost|good friday|ramadan|eid"
    r"|diwali|thanksgiving|halloween|black friday|holidays|next term|semester|H[12]|(week|wk|CW|KW) ?\d\d?"
    r"|(all|whole|entire|every|each|of the|in the|through(out)? the)[ -](year|quarter|month)"
    r"|year[ -](round|end|long))\b",
    re.IGNORECASE,
)
# With one of these words, a date may be the start of something: "We move to a larger shop on 2 May".
_CHANGES = re.compile(
    r"\b((re)?open(s|ed|ing)?|mov(e|es|ed|ing)|launch\w*|start\w*|beg[iau]n\w*|introduc\w+|chang\w+|switch\w*"
    r"|(go|goes|going|went|gone|put) (up|down)|ris(e|es|en|ing)|rose|rais\w+|increas\w+|reduc\w+|lower(s|ed)|drop\w*"
    r"|extend\w*|hire[sd]?|join\w*|leaves?|los(e|es|t)|sign(s|ed)?|stop\w*|discontinu\w+|(clos\w+|shut) down"
    r"|agree\w*|decid\w+|approv\w+|plan\w*|rival|competitor|now)\b",
    re.IGNORECASE,
)
_PASSES = re.compile(
    r"\b(closed|closure|shut|fair|festival|concert|match|parade|party|strike|outage|power cut|storm|snow|flood"
    r"|holiday|offer|promotion|until|till)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Timing:
    """What a note's words say about when it matters. A time that they do not give is `datetime.min`."""

    last_named: datetime = datetime.min  # the end of the last day, week or month that it names
    lasts_until: datetime = datetime.min  # of "for the next 6 months". A state with no end has `datetime.max`.
    recurs: datetime = datetime.max  # when a date that has no year, and was past at the time of writing, comes again
    may_go_on: bool = False  # whether it tells of a change, which may outlast the times that it names


@lru_cache(maxsize=4096)
def _calendar(day: datetime) -> Calendar:
    """Days, for a text written on `day`."""
    return Calendar(History(np.zeros(1), index=pd.date_range(day, periods=1, freq="D")), 1)


@lru_cache(maxsize=65_536)
def _mentions(text: str) -> list[Mention]:
    return mentions(text)


def _is_only_a_name(text: str, mention: Mention) -> bool:
    """Whether a weekday stands alone, as in "Sun terrace" and "Sunday opening", and so may mean no one day."""
    moment = mention.moment
    if moment is None or moment.weekday is None or moment.day or moment.month:
        return False
    word_before = text[: mention.start].split()[-1:]
    return not _POINTS_TO_A_DAY.search(" ".join([*word_before, text[mention.start : mention.stop]]))


def _moments(found: list[Mention], written: datetime) -> list[Moment]:
    """The times on the calendar, with both readings of 3/4/2024. "2000" is an amount unless it is a year at hand."""
    moments = []
    for mention in found:
        moment = mention.moment
        if moment is None or moment.clock_only or moment.relative in ("number", "horizon"):
            continue
        bare_year = moment.year is not None and moment.month is None
        if not bare_year or 0 <= (moment.year or 0) - written.year <= 5:
            moments += [moment, moment.swapped()] if moment.swappable else [moment]
    return moments


def _placed(moment: Moment, written: datetime) -> tuple[datetime, datetime]:
    """When a named time ends, and when it comes round again if a reader could take it for a later one."""
    stretches = moment.stretches(written, _calendar(written), past=False)
    if moment.fixed or not stretches:
        return (stretches[-1][1] if stretches else written), datetime.max
    if moment.lean < 0:
        return written, datetime.max
    if moment.month is None:  # the next such weekday, or day of the month
        return next((end for begin, end in stretches if begin > written), written), datetime.max
    (_, end), *later = [stretch for stretch in stretches if stretch[1] > written - JUST_PAST] or stretches[-1:]
    return end, later[0][0] if later and end <= written + timedelta(days=1) else datetime.max


def _durations(text: str, found: list[Mention]) -> list[Length]:
    """The lengths that say how long something takes: those after "for", or in a sentence with a date.

    That leaves out the "five-year average" of a report.
    """
    dates = [one.start for one in found if one.moment and not one.moment.relative]

    def beside_a_date(at: int) -> bool:
        return any(". " not in text[min(at, date) : max(at, date)] for date in dates)

    return [
        one.length
        for one in found
        if one.length and not one.moment and (_LASTS.search(text[: one.start]) or beside_a_date(one.start))
    ]


def _has_no_end(text: str, found: list[Mention]) -> bool:
    """Whether it says "for good", "on Sundays", or "from 1 March" with no other time or length after that."""
    if _FOR_GOOD.search(text) or any(mention.weekdays for mention in found):
        return True
    times = [one for one in found if one.length or (one.moment and not one.moment.clock_only)]
    return bool(times and _BEGINS.search(tidy(text)[: times[-1].start]))


def _is_report(text: str, moments: list[Moment]) -> bool:
    """A long text that compares with "last week" or "a year ago" mentions changes and seasons only in passing."""
    return len(text) > LONGEST_NOTICE and any(one.relative and one.length.count < 0 for one in moments)


def _tells_of_a_change(text: str, already_happened: bool) -> bool:
    """What is worth a note after it has happened may well last, unless it is a fair or a storm, say."""
    if len(text) > LONGEST_NOTICE:  # a long text has a word of change somewhere, so only its dated sentences count
        text = " ".join(
            sentence for sentence in re.split(r"\.[ ;]", text) if any(one.kind == "time" for one in mentions(sentence))
        )
    return bool(_CHANGES.search(text)) or (already_happened and not _PASSES.search(text))


def timing_of(text: str, written: datetime) -> Timing:
    """When in doubt it errs late, since showing a note that is over costs less than hiding one that is not."""
    tidied = tidy(text)
    found = [mention for mention in _mentions(tidied) if not _is_only_a_name(tidied, mention)]
    moments, calendar = _moments(found, written), _calendar(written)
    named: list[datetime] = []
    lasting, recurs = [datetime.min], [datetime.max]
    may_go_on = False
    with suppress(OverflowError, ValueError):  # a time beyond the year 9999
        for moment in moments:
            end, again = _placed(moment, written)
            (lasting if moment.relative == "run" else named).append(end)
            recurs.append(again)
        if named:  # "for three weeks from 1 July"
            start = max(named)
            named += [length.after(start, calendar) for length in _durations(tidied, found)]
        says_how_long = max(lasting) > written
        if named and not says_how_long and not _is_report(text, moments):
            may_go_on = _tells_of_a_change(tidied, max(named) <= written + timedelta(days=1))
            if _UNPLACED.search(tidied):  # "next summer" is over by the end of next year
                lasting.append(datetime(max(named).year + 2, 1, 1))
    states_a_size = not moments and any(mention.value is not None for mention in found)
    if states_a_size or _has_no_end(text, found):
        lasting.append(datetime.max)
    return Timing(max(named, default=datetime.min), max(lasting), min(recurs), may_go_on)


def _clock(moments: list[datetime]) -> Ints:
    return np.array(moments, dtype="datetime64[us]").astype(np.int64)


@dataclass
class Chooser:
    """Picks the notes for each window, and remembers which it left out. With `limit`, it picks the latest ones."""

    notes: Notes
    limit: int | None = None
    shown: set[int] = field(default_factory=set)
    expired: set[int] = field(default_factory=set)
    crowded_out: set[int] = field(default_factory=set)
    known_until: int = int(np.iinfo(np.int64).min)  # the local clock reading by which the last window's notes ended

    def __post_init__(self) -> None:
        days = [datetime.fromisoformat(label[:10]) for label in self.notes.labels]
        timings = [timing_of(text, day) for text, day in zip(self.notes.texts, days, strict=True)]
        self._written = _clock(days)
        self._last_named = _clock([one.last_named for one in timings])
        self._lasts_until = _clock([one.lasts_until for one in timings])
        self._recurs = _clock([one.recurs for one in timings])
        self._may_go_on = np.array([one.may_go_on for one in timings])
        self._sizes = np.array([len(text) + len("Note of 2024-01-31: ") for text in self.notes.texts])

    def _by_kind(self, known: Ints, begin: int, end: int) -> dict[str, Ints]:
        """The notes that can bear on a window, each kind with its most pressing first."""
        latest_first = known[::-1]
        last_named, lasts_until = self._last_named[latest_first], self._lasts_until[latest_first]
        over_at = np.maximum(last_named, lasts_until)
        ahead = last_named > begin
        safe = ~ahead & (self._recurs[latest_first] >= end)
        undated = over_at == _clock([datetime.min])[0]
        # An old outlook for "the next 18 months" that has just run out is no recent event.
        happened = np.maximum(last_named, self._written[latest_first])
        recent = happened > begin - max(RECENT_DAYS * DAY, RECENT_HORIZONS * (end - begin))
        over = safe & ~undated & (over_at <= begin) & (recent | self._may_go_on[latest_first])
        return {
            "ahead": latest_first[ahead][np.argsort(last_named[ahead], kind="stable")],
            "lasting": latest_first[safe & (lasts_until > begin)],
            "undated": latest_first[safe & undated],
            "over": latest_first[over][np.argsort(-happened[over], kind="stable")],
        }

    def choose(self, known: Ints, begin: int, end: int) -> list[int]:
        """Of the `known` notes, those for the window between two local clock readings, oldest first."""
        if self.limit is not None:
            chosen = known[-self.limit :].tolist()
            self.crowded_out.update(known[: -self.limit].tolist())
        else:
            chosen, bearing = [], []
            for kind, ranked in self._by_kind(known, begin, end).items():
                fits = np.cumsum(self._sizes[ranked]) <= ROOM[kind]
                fits[:1] = True  # the first of a kind always does
                chosen += ranked[fits].tolist()
                bearing += ranked.tolist()
                left_out = ranked[~fits]
                ended = ~self._may_go_on[left_out] & (kind == "over")
                self.expired.update(left_out[ended].tolist())
                self.crowded_out.update(left_out[~ended].tolist())
            self.expired.update(set(known.tolist()).difference(bearing))
        self.shown.update(chosen)
        return sorted(chosen)

    @property
    def cutoff(self) -> str:
        return spell(np.datetime64(self.known_until, "us"))

    def remarks(self) -> list[str]:
        """What was left out. A note counts once, however many windows it was left out of."""
        late = len(self.notes.texts) - len(self.shown | self.expired | self.crowded_out)
        room = "for lack of room" if self.limit is None else f"by --max-notes {self.limit}"
        counts = {
            f"Notes left out of one window or more {room}": len(self.crowded_out),
            "Notes left out of later windows, since the times that they name were over": len(self.expired),
            "Notes that no window saw, since they end too late for the windows of their series": late,
        }
        return [f"{reason}: {count:,}." for reason, count in counts.items() if count]
