"""From a name, a function or an object to a language model. Nothing is imported until it is asked for."""

from importlib.metadata import entry_points

from tsreason.errors import InputError
from tsreason.llm.own import FunctionModel, OwnModel
from tsreason.llm.protocol import LanguageModel, Model
from tsreason.llm.spending import Budget, Price
from tsreason.options.evaluation import Backend

ENTRY_POINTS = "tsreason.models"
# Our own back ends declare this here, so that prompts can be planned with no weights loaded and no key.
_SCORES_LABELS = {"hf": True, "openai": False}


def names() -> list[str]:
    """The forms that a name takes, then the names that other packages register."""
    return ["hf:<hub id or folder>", "openai:<name>", *sorted(entry_points(group=ENTRY_POINTS).names)]


def is_language_model(name: str) -> bool:
    scheme, _, rest = name.partition(":")
    return bool(rest.strip()) if scheme in _SCORES_LABELS else scheme in entry_points(group=ENTRY_POINTS).names


def declared_scoring(source: object) -> bool | None:
    """A named back end's `scores_labels`, or None where only the model itself can tell."""
    return _SCORES_LABELS.get(source.partition(":")[0]) if isinstance(source, str) else None


def as_model(model: object) -> Model:
    if isinstance(model, Model):
        return model
    if isinstance(model, LanguageModel):
        return OwnModel(model)
    if callable(model):
        return FunctionModel(model)
    raise InputError(f"A model is a name, a function from prompt to reply, or a LanguageModel, not {model!r}.")


def load_model(model: object, backend: Backend, price: Price | None = None, budget: Budget | None = None) -> Model:
    """An entry point is a function that returns a model. Under "name:argument" it is called with the argument."""
    if not isinstance(model, str):
        return as_model(model)
    if not is_language_model(model):
        raise InputError(f"Unknown language model {model!r}. Choose from: {', '.join(names())}.")
    scheme, _, rest = model.partition(":")
    if scheme == "hf":
        from tsreason.llm import local

        return local.load(rest, backend)
    if scheme == "openai":
        from tsreason.llm.hosted.model import RemoteModel

        return RemoteModel(rest, backend, price, budget)
    build = entry_points(group=ENTRY_POINTS)[scheme].load()
    return as_model(build(rest) if rest else build())
