"""Finding a model on the hub or on disk, and pinning the version that was found."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsreason.errors import InputError, RunError


@dataclass(frozen=True)
class Source:
    name: str
    version: str  # the hub's commit, or a fingerprint of the folder
    options: dict[str, Any]  # for every `from_pretrained`

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turn transformers' long complaints about a model's files into one line."""
        from safetensors import SafetensorError
        from transformers.utils import logging

        verbosity = logging.get_verbosity()
        logging.set_verbosity_error()
        # tqdm takes disable=None to mean "unless this is a terminal".
        hook = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": None, "leave": False}))
        try:
            yield
        except (OSError, ValueError, ImportError, SafetensorError) as error:
            if "trust_remote_code" in str(error):
                raise InputError(
                    f"hf:{self.name} needs to run its own Python code. If you trust it, pass --trust-remote-code."
                ) from error
            reason = str(error).strip().partition("\n")[0][:300]
            raise InputError(f"Cannot load hf:{self.name}: {reason}") from error
        finally:
            logging.set_verbosity(verbosity)
            logging.set_tqdm_hook(hook)


def find(name: str, revision: str | None, trust_remote_code: bool) -> Source:
    # Never None, which makes transformers ask at the terminal.
    options: dict[str, Any] = {"trust_remote_code": bool(trust_remote_code)}
    if not name:
        raise InputError("Name a model after hf:, as in hf:HuggingFaceTB/SmolLM2-135M-Instruct.")
    folder = Path(name).expanduser()
    if folder.is_dir():
        if not (folder / "config.json").is_file():
            raise InputError(f"{folder} is not a transformers model: it has no config.json.")
        return Source(str(folder), _fingerprint(folder), options)
    commit = _commit(name, revision)
    return Source(name, commit, options | {"revision": commit})


def _fingerprint(folder: Path) -> str:
    """Changes whenever a file is written again. Hashing the weights themselves could take minutes."""
    files = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in folder.iterdir() if path.is_file()]
    return hashlib.sha256(repr(sorted(files)).encode()).hexdigest()[:16]


def _commit(name: str, revision: str | None) -> str:
    from huggingface_hub import errors, hf_hub_download

    unknown = f"Unknown model hf:{name}: there is no such folder, and"
    try:
        return Path(hf_hub_download(name, "config.json", revision=revision)).parent.name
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
