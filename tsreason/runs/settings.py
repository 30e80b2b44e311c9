"""When the answers that a run holds may stand beside those that a command would add."""

from collections.abc import Mapping
from typing import Any

from tsreason.llm.identity import UNSTATED

Settings = Mapping[str, Any]

# The limit with which a run began. The keys of its calls hold it, so they stay the same when it is raised.
FIRST_LIMIT = "first_max_tokens"
_LIMITS = ("max_tokens", "max_completion_tokens")
SAMPLE: Settings = {"method": "replies from a file", "sample": True}  # the settings of a `replies:` model
SOLVER: Settings = {"method": "computed from the numbers"}
SAMPLES, TOOLS, TRIAL = "samples_per_question", "code_tool", "method_trial"
# The setting "method" begins with one of these.
METHOD_WORDS = {"logprob": "log-probability", "text": "likelihood of the option's text", "generate": "generation"}


def method_of(settings: Settings) -> str | None:
    """The `--method` by which a language model's choices were asked for."""
    return next((name for name, words in METHOD_WORDS.items() if str(settings.get("method")).startswith(words)), None)


def tool_turns(settings: Settings) -> int:
    return int(settings.get(TOOLS, {}).get("tool_turns", 0))


def same_but_for_samples(old: Settings, new: Settings) -> bool:
    """A question's first samples are the same however many there are, so their number may change."""
    return {**old, SAMPLES: 1} == {**new, SAMPLES: 1}


def token_limit(settings: Settings) -> int | None:
    """The longest reply that the user allowed, by option or as a parameter."""
    parameters = settings.get("parameters")
    places = (parameters if isinstance(parameters, Mapping) else {}, settings)
    return next((place[name] for place in places for name in _LIMITS if isinstance(place.get(name), int)), None)


def first_limit(stored: Settings) -> int | None:
    return stored.get(FIRST_LIMIT, stored.get("max_tokens"))


def without_limit(settings: Settings) -> dict[str, Any]:
    kept = {name: value for name, value in settings.items() if name not in (*_LIMITS, FIRST_LIMIT)}
    if isinstance(kept.get("parameters"), Mapping):
        kept["parameters"] = without_limit(kept["parameters"])
    return kept


def is_unstated(settings: Settings) -> bool:
    return str(settings.get("version")).startswith(UNSTATED)


def may_have_changed(old: Settings, new: Settings) -> bool:
    """Whether the stored answers are from a model with no stated version, and this one does not claim them."""
    return is_unstated(old) and old["version"] != new.get("version")


def starts_anew(old: Settings, new: Settings) -> bool:
    """Whether a model that may have changed is asked in the same way as before."""
    identities = ("object", "version")
    shared = [name for name in without_limit(old) if name not in identities]
    return may_have_changed(old, new) and all(old[n] == new.get(n) for n in shared)


def differences(old: Settings, new: Settings) -> str:
    changed = [name for name in {**old, **new} if old.get(name) != new.get(name) and name != FIRST_LIMIT]
    return "; ".join(f"{name} was {old.get(name)!r:.80} and is now {new.get(name)!r:.80}" for name in changed[:3])
