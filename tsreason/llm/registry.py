"""From a name, a function or an object to a language model. Nothing is imported until it is asked for."""

from importlib.metadata import entry_points
from typing import Any

from tsreason.errors import InputError
from tsreason.llm.functions import FunctionModel
from tsreason.llm.protocol import LanguageModel

ENTRY_POINTS = "tsreason.models"
LOCAL_OPTIONS = ("device", "dtype", "revision", "trust_remote_code", "batch_tokens", "context", "thinking")
REMOTE_OPTIONS = (
    *("base_url", "api_key_env", "max_tokens", "temperature", "reasoning_effort", "params"),
    *("concurrency", "rate_limit", "timeout", "retries", "batch", "price", "budget"),
)


def names() -> list[str]:
    """The forms that a name takes, then the names that other packages register."""
    return ["hf:<hub id or folder>", "openai:<name>", *sorted(entry_points(group=ENTRY_POINTS).names)]


def is_language_model(name: str) -> bool:
    scheme, _, rest = name.partition(":")
    return bool(rest.strip()) if scheme in ("hf", "openai") else scheme in entry_points(group=ENTRY_POINTS).names


def as_model(model: object) -> LanguageModel:
    if isinstance(model, LanguageModel):
        return model
    if callable(model):
        return FunctionModel(model)
    raise InputError(f"A model is a name, a function from prompt to reply, or a LanguageModel, not {model!r}.")


def load_model(model: object, **options: Any) -> LanguageModel:
    """Each back end takes the options that are its own. An option of None is one that the user did not set.

    An entry point is a function that returns a model. Under "name:argument" it is called with the argument.
    """
    if not isinstance(model, str):
        return as_model(model)
    if not is_language_model(model):
        raise InputError(f"Unknown language model {model!r}. Choose from: {', '.join(names())}.")
    scheme, _, rest = model.partition(":")
    given = {option: value for option, value in options.items() if value is not None}
    if scheme == "hf":
        from tsreason.llm import local

        return local.load(rest, **{option: given[option] for option in LOCAL_OPTIONS if option in given})
    if scheme == "openai":
        from tsreason.llm.hosted.model import RemoteModel

        return RemoteModel(rest, **{option: given[option] for option in REMOTE_OPTIONS if option in given})
    build = entry_points(group=ENTRY_POINTS)[scheme].load()
    return as_model(build(rest) if rest else build())
