"""RCRPS on Context is Key, with and without its text.

python benchmarks/cik.py --data-dir DIR --out RUN patch patch-text timesfm arima
"""

import argparse
from pathlib import Path

import tsreason
from tsreason.io.importers import sources
from tsreason.io.store.columns import make_dataset


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--data-dir", type=Path, required=True, help="with cik/all_tasks.json")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seed", type=int, help="only this seed, from 1 to 5, of each of the 71 tasks")
    parser.add_argument("--conditions", default="history,caption")
    parser.add_argument("--dtype", help="for a local language model")
    options = parser.parse_args()
    data = sources.read_file(options.data_dir / "cik" / "all_tasks.json")
    if options.seed:
        items = [item for item in data.items if item.id.endswith(f"-{options.seed}")]
        data = make_dataset(f"{data.name}, seed {options.seed}", [data.series[item.id] for item in items], items)
    extra = {"dtype": options.dtype} if options.dtype else {}
    conditions = options.conditions.split(",")
    scores = tsreason.evaluate(
        options.models, data, options.out, conditions=conditions, references=False, **extra
    ).scores
    print(scores[scores["metric"].isin(["rcrps", "unparsed"])].round(3).to_string(index=False))


if __name__ == "__main__":
    main()
