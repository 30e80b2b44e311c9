"""Writing a large dataset block by block, so that many processes can share the work and a stopped run goes on."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from tsreason.errors import InputError
from tsreason.io.canary import canary
from tsreason.io.files import write_text
from tsreason.io.store.columns import fingerprint
from tsreason.io.store.datasets import MANIFEST, checksum, read_manifest, write_manifest, write_shard
from tsreason.io.store.order import interleaved
from tsreason.io.store.reading import read_block
from tsreason.records import SPLITS, Item, Series


def begin(folder: Path, settings: Mapping[str, Any]) -> None:
    """Claim an empty folder, or join one that was begun with the same settings."""
    settings = json.loads(json.dumps(settings))
    if (folder / MANIFEST).exists():
        stored = read_manifest(folder)
        if stored.get("generator") not in (None, settings.get("generator")) and "generator" in settings:
            raise InputError(
                f"{folder} is of generator version {stored['generator']}, and this release has version "
                f"{settings['generator']}. If it is complete, it can be used as it is. Otherwise choose another folder."
            )
        if differing := [name for name, value in settings.items() if stored.get(name) != value]:
            raise InputError(
                f"{folder} holds a dataset made with other settings ({', '.join(differing)}). "
                "Choose another folder, or delete that one yourself."
            )
    elif folder.exists() and (folder.is_file() or any(folder.glob("[!.]*"))):
        raise InputError(f"{folder} exists and is not an empty folder. Choose another place for the dataset.")
    else:
        write_manifest(folder, complete=False, **settings)


def _receipt(folder: Path, block: int) -> Path:
    return folder / "blocks" / f"{block:06}.json"


def _read_receipt(folder: Path, block: int) -> dict[str, Any] | None:
    """None unless the receipt, and every file that it lists, is there."""
    path = _receipt(folder, block)
    if not path.exists():
        return None
    try:
        stored = json.loads(path.read_bytes())
        tallies = {name: {kind: int(n) for kind, n in counts.items()} for name, counts in stored["tallies"].items()}
        receipt = {"fingerprint": str(stored["fingerprint"]), "files": stored["files"], "tallies": tallies}
        receipt["checksums"] = dict(stored.get("checksums", {}))
        return receipt if all((folder / name).exists() for name in stored["files"]) else None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged. Delete it, and the same command makes its block again.") from error


def is_written(folder: Path, block: int) -> bool:
    """Whether a block is there. One whose files have changed since is neither taken nor overwritten.

    One whose files differ only in their bytes, as after another compression, is written again as it is.
    """
    receipt = _read_receipt(folder, block)
    if receipt is None:
        return False
    found = {name: checksum((folder / name).read_bytes()) for name in receipt["files"]}
    if found and found == receipt["checksums"]:
        return True
    shards = sorted({Path(name).stem for name in receipt["files"]})
    series, items = read_block(folder, shards)
    if not shards or fingerprint(series, items) != receipt["fingerprint"]:
        raise InputError(
            f"The files of block {block:06} in {folder} were changed. Delete {_receipt(folder, block)}, and the same "
            "command makes them again."
        )
    write_block(folder, block, series, items, **receipt["tallies"])
    return True


def write_block(
    folder: Path, block: int, series: Sequence[Series], items: Sequence[Item], /, **tallies: Counter[str]
) -> None:
    """Write one file for each split, then a receipt. `tallies` are counts to be summed over all blocks."""
    checksums: dict[str, str] = {}
    shards = []
    for split in sorted(SPLITS):  # as they are read back
        own_series = [one for one in series if one.provenance.split == split]
        own_items = [item for item in items if item.traits.split == split]
        checksums |= write_shard(folder, f"{split}-{block:06}", own_series, own_items)
        shards += [(own_series, own_items)] * bool(own_series or own_items)
    tallies |= {"rows": Counter(one.provenance.role for one in series), "items": Counter(item.task for item in items)}
    receipt = {
        "fingerprint": fingerprint(*interleaved(shards)),
        "files": [*checksums],
        "tallies": tallies,
        "checksums": checksums,
    }
    write_text(_receipt(folder, block), json.dumps(receipt))


def finish(folder: Path, blocks: int, settings: Mapping[str, Any], description: str) -> bool:
    """Once every block is written, add the dataset card and mark the dataset complete."""
    tallies: dict[str, Counter[str]] = {}
    prints, files, checksums = "", set[str](), dict[str, str]()
    for block in range(blocks):
        if (receipt := _read_receipt(folder, block)) is None:
            return False
        prints += receipt["fingerprint"]
        checksums |= receipt["checksums"]
        files.update(name.split("-")[0] for name in receipt["files"])
        for name, counts in receipt["tallies"].items():
            tallies.setdefault(name, Counter()).update(counts)
    facts = {**settings, "fingerprint": fingerprint((), (), prints), **tallies}
    write_text(folder / "README.md", _card(files, facts, description))
    write_manifest(folder, complete=True, **facts, checksums=checksums)
    return True


def _card(files: set[str], facts: Mapping[str, Any], description: str) -> str:
    """A dataset card, whose header tells the `datasets` library where the splits are."""
    configs = []
    for part in ("series", "items"):
        splits = [
            {"split": split, "path": f"{part}/{split}-*.parquet"} for split in SPLITS if f"{part}/{split}" in files
        ]
        if splits:
            configs.append({"config_name": part, "default": part == "series", "data_files": splits})
    header = yaml.safe_dump({"tags": ["time-series", "synthetic"], "configs": configs}, sort_keys=False)
    simple = {name: value for name, value in facts.items() if name not in ("tried", "dropped")}
    lines = [
        f"---\n{header}---\n",
        "# A tsreason dataset\n",
        f"{description}\n",
        f"{canary(facts['fingerprint'])}\n",
        "```json",
        json.dumps(simple, indent=1),
        "```",
    ]
    if tried := facts.get("tried"):
        lines += ["\n| Question kind | Sets tried | Dropped |", "|---|---|---|"]
        lines += [
            f"| {kind} | {count} | {facts['dropped'][kind] / count:.1%} |" for kind, count in sorted(tried.items())
        ]
    return "\n".join(lines) + "\n"
