"""Finding a model on the hub or on disk, and pinning the version that was found."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import xxhash

from tsreason.errors import InputError, RunError

MODEL_CONFIG = "config.json"
ADAPTER_CONFIG = "adapter_config.json"
UNREAD_FILES = ("README.md", "optimizer.pt", "scheduler.pt")  # a trainer leaves these beside the weights
HASHED_AT_ONCE = 2**22


@dataclass(frozen=True)
class Source:
    name: str
    version: str  # the hub's commit, or a fingerprint of the folder's content
    options: dict[str, Any]  # for every `from_pretrained`
    base: "Source | None" = None  # for an adapter, the model that it changes

    def file(self, name: str) -> Path | None:
        """One of its files, downloaded if need be, or None if it has no such file."""
        if "revision" in self.options:
            return _hub_file(self.name, name, self.version)
        path = Path(self.name, name)
        return path if path.is_file() else None

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turn transformers' long complaints about a model's files into one line."""
        from transformers.utils import logging

        verbosity = logging.get_verbosity()
        logging.set_verbosity_error()
        # tqdm takes disable=None to mean "unless this is a terminal".
        hook = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": None, "leave": False}))
        try:
            yield
        except (InputError, RunError):
            raise
        except Exception as error:  # each architecture has its own code, which may refuse its files in any way
            if "trust_remote_code" in str(error):
                raise InputError(
                    f"hf:{self.name} needs to run its own Python code. If you trust it, pass --trust-remote-code."
                ) from error
            raise InputError(f"Cannot load hf:{self.name}: {in_one_line(error)}") from error
        finally:
            logging.set_verbosity(verbosity)
            logging.set_tqdm_hook(hook)


def in_one_line(error: Exception) -> str:
    first, *others = [line.strip() for line in str(error).splitlines() if line.strip()] or [type(error).__name__]
    # A line that ends in a colon only announces the reason.
    return (f"{first} {others[0]}" if first.endswith(":") and others else first)[:300]


def find(name: str, revision: str | None, trust_remote_code: bool) -> Source:
    """A whole model, or an adapter with its base."""
    if not name:
        raise InputError("Name a model after hf:, as in hf:HuggingFaceTB/SmolLM2-135M-Instruct.")
    source = _pinned(name, revision, trust_remote_code)
    if (adapter_config := source.file(ADAPTER_CONFIG)) is None:
        return source
    base_name, base_revision = _base_of(source.name, adapter_config)
    try:
        base = _pinned(base_name, base_revision, trust_remote_code)
    except InputError as error:
        raise InputError(
            f"hf:{source.name} is an adapter for {base_name}, says its {ADAPTER_CONFIG}. {error}"
        ) from error
    if base.file(ADAPTER_CONFIG):
        raise InputError(f"The base of hf:{source.name}, {base_name}, is an adapter too. Merge that into its own base.")
    return replace(source, base=base)


def _base_of(name: str, adapter_config: Path) -> tuple[str, str | None]:
    """The name and the revision of the model that a LoRA adapter was trained on."""
    try:
        settings = dict(json.loads(adapter_config.read_text(encoding="utf-8")))
    except (ValueError, TypeError) as error:
        raise InputError(f"Cannot load hf:{name}: its {ADAPTER_CONFIG} is not a JSON object.") from error
    # Prompt tuning and activated LoRA act on each prompt as a whole, so prompts could not share their tokens.
    kind = "activated LoRA" if settings.get("alora_invocation_tokens") else settings.get("peft_type")
    if kind != "LORA":
        raise InputError(f"hf:{name} is an adapter of the kind {kind}, and only LoRA adapters can be run.")
    if not (base := settings.get("base_model_name_or_path")):
        raise InputError(f"Cannot load hf:{name}: its {ADAPTER_CONFIG} has no base_model_name_or_path.")
    return str(base), settings.get("revision")


def _pinned(name: str, revision: str | None, trust_remote_code: bool) -> Source:
    # Never None, which makes transformers ask at the terminal.
    options: dict[str, Any] = {"trust_remote_code": bool(trust_remote_code)}
    folder = Path(name).expanduser()
    if folder.is_dir():
        if not (folder / MODEL_CONFIG).is_file() and not (folder / ADAPTER_CONFIG).is_file():
            raise InputError(f"{folder} is not a model or an adapter: it has no {MODEL_CONFIG} or {ADAPTER_CONFIG}.")
        return Source(str(folder), folder_revision(folder), options)
    commit = _commit(name, revision)
    return Source(name, commit, options | {"revision": commit})


def folder_revision(folder: Path) -> str:
    """Of the files' names and content. xxHash keeps up with a disk, so this costs one more read of the weights."""
    digest = xxhash.xxh3_128()
    for path in sorted(folder.iterdir()):
        if path.is_file() and not path.name.startswith(".") and path.name not in UNREAD_FILES:
            digest.update(f"{path.name!a} {path.stat().st_size}\n".encode())
            with path.open("rb") as file:
                while part := file.read(HASHED_AT_ONCE):
                    digest.update(part)
    return digest.hexdigest()


def _hub_file(name: str, file: str, revision: str | None) -> Path | None:
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(name, file, revision=revision))
    except errors.EntryNotFoundError:  # the hub has no such file, or cannot be reached and it was never downloaded
        return None


def _commit(name: str, revision: str | None) -> str:
    from huggingface_hub import errors, hf_hub_download

    unknown = f"Unknown model hf:{name}: there is no such folder, and"
    try:
        config = _hub_file(name, ADAPTER_CONFIG, revision) or hf_hub_download(name, MODEL_CONFIG, revision=revision)
        return Path(config).parent.name
    except errors.HFValidationError as error:
        raise InputError(f"{unknown} that is not a hub id such as owner/name.") from error
    except errors.GatedRepoError as error:
        raise InputError(f"hf:{name} is gated. Accept its terms on the hub, then run `hf auth login`.") from error
    except errors.RevisionNotFoundError as error:
        raise InputError(f"hf:{name} has no revision {revision!r}.") from error
    except (errors.HfHubHTTPError, errors.LocalEntryNotFoundError) as error:
        response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        if response is not None and response.status_code in (401, 403, 404):
            raise InputError(f"{unknown} the hub has no transformers model of that name that you may read.") from error
        raise RunError(f"hf:{name} is not a folder or a downloaded model, and the hub cannot be reached.") from error
