"""The dataset folder: Parquet shards of series and items beside a manifest."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from xxhash import xxh3_64_hexdigest as checksum

from tsreason.io.canary import canary
from tsreason.io.files import read_manifest_file, replacing, write_text
from tsreason.io.store.columns import fingerprint, items_table, series_table
from tsreason.records import Dataset, Item, Series

FORMAT = 2
MANIFEST = "tsreason.json"
WHOLE = "all"  # the one shard of a dataset that was not written in blocks


def write_shard(folder: Path, shard: str, series: Sequence[Series], items: Sequence[Item[Any]]) -> dict[str, str]:
    """Write `series/<shard>.parquet` and `items/<shard>.parquet`, each only if it has rows. Returns their checksums."""
    checksums = {}
    for part, table in (("series", series_table(series)), ("items", items_table(items))):
        if table.num_rows:
            name = f"{part}/{shard}.parquet"
            with replacing(folder / name) as draft:
                pq.write_table(table, draft, compression="zstd", row_group_size=4096)
                checksums[name] = checksum(draft.read_bytes())
    return checksums


def seal(manifest: Mapping[str, Any]) -> str:
    """Ties the files' checksums to the fingerprint, so that files which match them need not be read to confirm it."""
    return checksum(json.dumps([manifest.get("fingerprint"), manifest.get("checksums")], sort_keys=True).encode())


def write_manifest(folder: Path, **facts: Any) -> None:
    sealed = {"seal": seal(facts)} if "checksums" in facts else {}
    marked = {"canary": canary(facts["fingerprint"], facts.get("origin", ""))} if "fingerprint" in facts else {}
    write_text(folder / MANIFEST, json.dumps({"format": FORMAT, **facts, **sealed, **marked}, indent=1) + "\n")


def write_dataset(dataset: Dataset, folder: Path) -> None:
    """Write a dataset that fits in memory. Covariates are not stored."""
    checksums = write_shard(folder, WHOLE, list(dataset.series.values()), dataset.items)
    # A selection's fingerprint can cover more than is stored, so what is stored has a checksum of its own.
    check = fingerprint(dataset.series.values(), dataset.items, dataset.fingerprint)
    facts = {"name": dataset.name, "fingerprint": dataset.fingerprint, "notes": dataset.notes, "check": check}
    write_manifest(folder, complete=True, **facts, origin=dataset.origin, checksums=checksums)


def read_manifest(folder: Path) -> Mapping[str, Any]:
    types = {"name": str, "fingerprint": str, "check": str, "origin": str, "notes": list, "checksums": dict}
    return read_manifest_file("dataset", folder / MANIFEST, FORMAT, types)
