"""What a model was to be asked: one Parquet file of prompts for each condition, and the checksums that guard them."""

import hashlib
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from tsreason.errors import InputError
from tsreason.io.files import replacing
from tsreason.llm.protocol import Request
from tsreason.records import Item, Prompt
from tsreason.runs.conditions import CONDITIONS
from tsreason.runs.journal import key_of

_NO_PROMPT = Prompt.of("", "")
_SCHEMA = pa.schema(
    [*((name, pa.large_string()) for name in ("item", "key", "prefix", "question")), ("images", pa.list_(pa.string()))]
)


@dataclass(frozen=True, eq=False)
class Job:
    """One item under one condition. Jobs with equal keys share one answer."""

    item: Item[Any]
    condition: str
    key: str
    requests: tuple[Request, ...] = ()  # the opening of a language model's conversation

    @property
    def prompt(self) -> Prompt:
        return self.requests[0].prompt if self.requests else _NO_PROMPT


class ForecastJob(Job):
    """Its answer is stored as a forecast, where a question's is the reply itself."""


class Row(NamedTuple):
    """A job as it is stored."""

    item: str
    key: str
    prefix: str
    question: str
    images: list[str]


def _image_name(image: bytes) -> str:
    return hashlib.sha256(image).hexdigest()[:24] + ".png"


def request_key(request: Request) -> str:
    """Of an opening prompt, its parameters and sample index. The model and endpoint decide which store it is in."""
    asked = request.labels, request.max_tokens, request.temperature, request.sample
    writing = request.raw, request.alphabet, request.stop_after, *filter(None, [request.opening])
    images = [_image_name(image) for image in request.prompt.images]
    return key_of(request.prompt.text, images, *asked, *writing, *request.tools)


def sample_keys(key: str, count: int) -> list[str]:
    """The keys of a question's samples. The first is the question's own, so a run can gain samples later."""
    return [key, *(key_of(key, sample) for sample in range(1, count))]


def _seal(rows: Sequence[Row]) -> str:
    """The number of rows and their checksum."""
    checksum = 0
    for row in rows:
        checksum = zlib.crc32("\0".join(row[:4]).encode(), checksum)
    return f"{len(rows)}:{checksum:08x}"


def _path(folder: Path, condition: str) -> Path:
    return folder / f"prompts-{condition}.parquet"


def damaged(folder: Path, condition: str) -> InputError:
    return InputError(
        f"{_path(folder, condition)} is missing, changed or damaged. Delete what is left of it, and the command "
        "that made the run writes it again."
    )


def read_plan(folder: Path, condition: str, seal: Any) -> list[Row]:
    """A condition's rows. `seal` is what the run recorded of them, if anything."""
    path = _path(folder, condition)
    if seal is None and not path.exists():
        return []
    try:
        table = pq.ParquetFile(path).read(_SCHEMA.names).cast(_SCHEMA)
        rows = list(map(Row, *(column.to_pylist() for column in table.columns)))
        # Rows are only ever added, and their seal is recorded afterwards, so a kill can leave some beyond it.
        intact = seal is None or _seal(rows[: int(seal.partition(":")[0])]) == seal
    except (OSError, ValueError, TypeError, AttributeError, pa.ArrowException) as error:
        raise damaged(folder, condition) from error
    if not (rows and intact) or any(column.null_count for column in table.columns):
        raise damaged(folder, condition)
    return rows


def write_plans(folder: Path, jobs: Sequence[Job], name: str, seals: Mapping[str, Any]) -> dict[str, Any]:
    """Store the prompts that are new, check that the others are the ones already stored, and return the new seals.

    A condition can gain items later: `caption` is a default for forecasts, and not for multiple choice.
    """
    changes: dict[str, tuple[list[Row], list[Job]]] = {}
    for condition in CONDITIONS:
        if planned := [job for job in jobs if job.condition == condition]:
            earlier = read_plan(folder, condition, seals.get(condition)) if _path(folder, condition).exists() else []
            keys = {row.item: row.key for row in earlier}
            if any(keys.get(job.item.id, job.key) != job.key for job in planned):
                raise InputError(
                    f"The {condition} prompts differ from those that {name} was asked in {folder.parents[1]}: "
                    "the examples, a template or tsreason itself has changed. Choose another --out."
                )
            changes[condition] = earlier, [job for job in planned if job.item.id not in keys]
    sealed = dict(seals)
    for condition, (rows, new) in changes.items():
        if new:
            rows += _store_images(folder, new)
            with replacing(_path(folder, condition)) as draft:
                table = pa.table([list(column) for column in zip(*rows, strict=True)], schema=_SCHEMA)
                pq.write_table(table, draft, compression="zstd")
        sealed[condition] = _seal(rows)
    return sealed


def _store_images(folder: Path, jobs: Sequence[Job]) -> list[Row]:
    """Write the jobs' plots, and return their rows, which name those files."""
    names = {image: _image_name(image) for image in {image for job in jobs for image in job.prompt.images}}
    for image, file in names.items():
        with replacing(folder / "images" / file) as draft:
            draft.write_bytes(image)
    return [
        Row(job.item.id, job.key, job.prompt.prefix, job.prompt.question, [names[png] for png in job.prompt.images])
        for job in jobs
    ]
