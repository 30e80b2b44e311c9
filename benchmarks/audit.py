"""How often the audit finds a leak planted in a fifth of 1,000 items, and how often it raises a false alarm.

python benchmarks/audit.py [--repeats 10] [--clean 100] [--options 4]
"""

import argparse

from planted_leaks import LEAKS, clean_rows, dataset, leaky_rows

import tsreason


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=10, help="datasets for each kind of leak")
    parser.add_argument("--clean", type=int, default=100, help="datasets with no leak, of 2 to 5 options")
    parser.add_argument("--options", type=int, default=4, choices=(3, 4), help="in the items that leak")
    given = parser.parse_args()
    for leak in LEAKS:
        planted = (leaky_rows(leak, 100 + seed, options=given.options)[0] for seed in range(given.repeats))
        print(f"{leak}: found in {sum(tsreason.audit(dataset(rows)).leak for rows in planted)} of {given.repeats}")
    styles = ("words", "numbers", "causes")
    clean = (clean_rows(1000 + seed, options=2 + seed % 4, style=styles[seed % 3]) for seed in range(given.clean))
    print(f"False alarms: {sum(tsreason.audit(dataset(rows)).leak for rows in clean)} of {given.clean}")


if __name__ == "__main__":
    main()
