"""The TimesFM paper's two ablations at small scale: the length of the output patch, and the parts of the prior.

    python benchmarks/patch_ablations.py --data-dir DIR --out FOLDER

Each row trains the `tiny` preset from the same seed. An interrupted run continues where it stopped.
"""

import argparse
from pathlib import Path

import development_sets

import tsreason
from tsreason.synth.prior.mix import PARTS

VARIANTS = {
    "Whole prior, output patch 256": {},
    "The same, another seed": {"seed": 1},
    "Output patch 32": {"output_patch": 32},
    "Output patch 8": {"output_patch": 8},
    "Only `composite`, the paper's recipe": {"prior": {name: 0 for name in PARTS if name != "composite"}},
    "Without `growth`": {"prior": {"growth": 0}},
    "Without `activity`": {"prior": {"activity": 0}},
    "Without `sensor`, `shifts` and `clockwork`": {"prior": {"sensor": 0, "shifts": 0, "clockwork": 0}},
}


def relative_mase(folder: Path, sets: dict) -> list[float]:
    model = tsreason.load_forecaster(str(folder))

    def predict(histories, horizon):
        return model.predict(histories, horizon).quantiles

    return [development_sets.summarise([subset.score(predict) for subset in subsets])[0] for subsets in sets.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=400)
    arguments = parser.parse_args()

    sets = development_sets.load(arguments.data_dir)
    print("| Variant | " + " | ".join(sets) + " |\n|---" + "|---" * len(sets) + "|")
    for number, (name, options) in enumerate(VARIANTS.items()):
        folder = arguments.out / str(number)
        tsreason.train("patch", out=folder, preset="tiny", steps=arguments.steps, learning_rate=0.006, **options)
        print(f"| {name} | " + " | ".join(f"{score:.3f}" for score in relative_mase(folder, sets)) + " |", flush=True)


if __name__ == "__main__":
    main()
