"""Write sales.csv and notes.csv: invented daily sales of eight shops, and notices of what was planned for them."""

from pathlib import Path

import numpy as np
import pandas as pd

SHOPS = ("Harbour", "Market", "Station", "Park", "Bridge", "Mill", "Castle", "Canal")
DAYS = pd.date_range("2024-01-01", periods=224)
WEEK = np.array([0.85, 0.8, 0.9, 0.95, 1.2, 1.45, 0.85])
# What a notice says, and the factor by which that changes sales.
PLANS = (
    ("The shop is shut from {first} to {last} for a refit.", 0.0),
    ("A half-price offer runs from {first} to {last}, and should double sales.", 2.0),
    ("Roadworks block the street from {first} to {last}. We expect about 40% fewer customers.", 0.6),
    ("The town fair is on from {first} to {last}, which usually lifts sales by about 50%.", 1.5),
    ("The staff get new aprons on {first}.", 1.0),
)


def main(folder: Path) -> None:
    rng = np.random.default_rng(7)
    sales, notes = [], []
    for shop in SHOPS:
        drift = np.exp(np.cumsum(rng.normal(0, 0.006, len(DAYS))))
        usual = rng.uniform(150, 500) * drift * (WEEK * rng.normal(1, 0.05, 7))[DAYS.dayofweek]
        for start in range(int(rng.integers(90, 120)), len(DAYS) - 6, 33):
            text, factor = PLANS[rng.integers(len(PLANS))]
            end = start + int(rng.integers(3, 7))
            usual[start:end] *= factor
            first, last = (f"{day.day} {day:%B}" for day in (DAYS[start], DAYS[end - 1]))
            notes.append((shop, DAYS[start - rng.integers(15, 20)], text.format(first=first, last=last)))
        sales.append(pd.DataFrame({"shop": shop, "date": DAYS, "sales": rng.poisson(usual)}))
    pd.concat(sales).to_csv(folder / "sales.csv", index=False)
    pd.DataFrame(notes, columns=["shop", "date", "note"]).sort_values(["date", "shop"]).to_csv(
        folder / "notes.csv", index=False
    )


if __name__ == "__main__":
    main(Path(__file__).parent)
