"""From a path to a dataset, whatever kind of source it is."""

from pathlib import Path

from tsreason.io import datasets, items
from tsreason.records import Dataset


def load(path: str | Path) -> Dataset:
    """A dataset folder, or a JSON Lines file of a user's own items."""
    path = Path(path)
    return datasets.read_dataset(path) if path.is_dir() else items.read_items(path)
