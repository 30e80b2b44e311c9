"""The forecast file: `unique_id`, `ds`, `median`, and `q0.1` to `q0.9`."""

import csv
import io
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tsreason.io.files import replacing
from tsreason.io.tables.reading import Table
from tsreason.io.tables.timing.frequency import future_index
from tsreason.records import DECILES, Floats
from tsreason.reporting.tables.formats import spreadsheet_text

_BLOCK_ROWS = 200_000


def _future(table: Table, horizon: int) -> pd.Index:
    """Every series' future timestamps or step numbers, end to end."""
    if table.histories[0].index is None:
        first, size = np.array([table.numbering[history.id] for history in table.histories]).T[..., None]
        lengths = np.array([[len(history.values)] for history in table.histories])
        steps = (first + size * (lengths + np.arange(horizon))).ravel().round(9)
        return pd.Index(steps if (steps % 1).any() else steps.astype(np.int64))
    futures: dict[tuple[int, object], pd.DatetimeIndex] = {}  # most series end together
    parts = []
    for history in table.histories:
        assert history.index is not None
        end = history.index.asi8[-1], history.index.freq
        if end not in futures:
            futures[end] = future_index(history.index, horizon)
        parts.append(futures[end])
    return parts[0].append(parts[1:])


def forecast_frame(table: Table, quantiles: Floats) -> pd.DataFrame:
    """One row for each series and step of `quantiles`, which is shaped (series, horizon, 9)."""
    horizon, flat = quantiles.shape[1], quantiles.reshape(-1, len(DECILES))
    ids = np.repeat(np.array([history.id for history in table.histories], dtype=object), horizon)
    deciles = {f"q{level}": column for level, column in zip(DECILES, flat.T, strict=True)}
    return pd.DataFrame({"unique_id": ids, "ds": _future(table, horizon), "median": deciles["q0.5"], **deciles})


def write_csv(frame: pd.DataFrame, file: BinaryIO, separator: str = ",") -> None:
    """Write in UTF-8, several times as fast as `DataFrame.to_csv`, with no id that a spreadsheet would run."""

    def cell(text: str) -> str:
        line = io.StringIO()
        csv.writer(line, delimiter=separator).writerow([spreadsheet_text(text)])
        return line.getvalue().removesuffix("\r\n")

    (id_codes, ids), (time_codes, times) = pd.factorize(frame["unique_id"]), pd.factorize(frame["ds"])
    labels = [(pa.array(map(cell, ids)), id_codes), (pa.array(list(times.astype(str))), time_codes)]
    file.write((separator.join(frame.columns) + "\n").encode())
    for start in range(0, len(frame), _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        texts = [spellings.take(codes[block]) for spellings, codes in labels]
        texts += [pa.array(frame[name].to_numpy()[block]).cast(pa.string()) for name in frame.columns[2:]]
        file.write(("\n".join(pc.binary_join_element_wise(*texts, separator).to_pylist()) + "\n").encode())


def write_forecast(frame: pd.DataFrame, path: Path) -> None:
    """Save as CSV, TSV or Parquet, by the suffix."""
    with replacing(path) as draft:
        if path.suffix.lower() == ".parquet":
            frame.to_parquet(draft, index=False)
        else:
            with draft.open("wb") as file:
                write_csv(frame, file, "\t" if path.suffix.lower() == ".tsv" else ",")
