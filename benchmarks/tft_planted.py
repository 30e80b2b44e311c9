"""Whether TFT's interpretation finds what was planted: one driver among five noise variables, and a volatile stretch.

    python benchmarks/tft_planted.py [--seeds 2]

Every setting but the number of steps is the default.
"""

import argparse

import numpy as np
import pandas as pd

from tsreason.forecasters.tft import TFT
from tsreason.records import Covariates, History

LENGTH, HORIZON, PERIOD = 2000, 6, 12
VOLATILE = range(1200, 1350)
WAVE = np.sin(np.arange(LENGTH) * 2 * np.pi / PERIOD)


def driver(role: str, seed: int, steps: int) -> str:
    """A known driver acts at once. An observed one acts a horizon later, or it could not be used."""
    rng = np.random.default_rng(seed)
    columns = pd.DataFrame(rng.normal(size=(LENGTH, 6)), columns=list("abcdef"))
    planted, lag = rng.choice(columns.columns), 0 if role == "known" else HORIZON
    values = WAVE + columns[planted].shift(lag, fill_value=0).to_numpy() + rng.normal(0, 0.3, LENGTH)
    histories = [History(values, season=PERIOD, covariates=Covariates(**{role: columns}))]
    model = TFT(steps=steps, seed=seed)
    model.fit(histories, HORIZON)
    group = "future" if role == "known" else "past"
    weights = model.interpret(histories, 500).importance.query(f"group == '{group}'").set_index("variable")["mean"]
    weights = weights[columns.columns]
    rank, rival = (weights >= weights[planted]).sum(), weights.drop(planted).max()
    return f"rank {rank} of 6, with weight {weights[planted]:.2f} against {rival:.2f} for the next"


def regime(kind: str, seed: int, steps: int) -> str:
    """The shocks are ten times as large in the stretch."""
    values = np.random.default_rng(seed).normal(0, 0.2, LENGTH)
    values[VOLATILE] *= 10
    if kind == "autoregression":
        for step in range(1, LENGTH):
            values[step] += 0.7 * values[step - 1]
    histories = [History(values + WAVE * (kind == "season"), season=PERIOD)]
    model = TFT(steps=steps, seed=seed)
    model.fit(histories, HORIZON)
    found = model.interpret(histories).regimes
    inside = found[found["ds"].between(VOLATILE.start + 1, VOLATILE.stop)]
    calm = found[~found["ds"].between(VOLATILE.start + 1, VOLATILE.stop + model.design.context)]
    return (
        f"flags {inside['regime'].mean():.0%} of the stretch and {calm['regime'].mean():.0%} of calm windows; median "
        f"distances {inside['distance'].median():.2f} and {calm['distance'].median():.2f}, "
        f"threshold {found['threshold'].iloc[0]:.2f}"
    )


def main() -> None:
    cases = {"known": driver, "observed": driver, "noise": regime, "autoregression": regime, "season": regime}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", nargs="+", choices=cases, default=list(cases))
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--steps", type=int, default=400)
    args = parser.parse_args()
    for case in args.cases:
        for seed in range(args.seeds):
            print(f"{cases[case].__name__}, {case}, seed {seed}: {cases[case](case, seed, args.steps)}", flush=True)


if __name__ == "__main__":
    main()
