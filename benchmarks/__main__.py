"""Prints the tables of docs/benchmarks.md and docs/results.md. CROWDCLEAN_DATA names the folder of data sets."""

import argparse
import importlib
import warnings

SPEED = [
    "text_lime",
    "table_lime",
    "explainers",
    "votes",
    "refit",
    "serving",
    "interfaces",
    "scale",
]
QUALITY = ["text_fidelity", "faithfulness", "cleaning", "coverage"]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"Default: {' '.join(SPEED)}. Also: {' '.join(QUALITY)}.",
    )
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", FutureWarning)  # The peers are older than scikit-learn.
    for name in arguments.names or SPEED:
        if name not in SPEED + QUALITY:
            parser.error(f"there is no benchmark {name!r}")
        print(f"\n## {name}\n", flush=True)
        module = importlib.import_module(f"benchmarks.{name}")
        for number, row in enumerate(module.run()):
            if number == 0:
                print(f"| {' | '.join(row)} |\n|{'---|' * len(row)}")
            print(f"| {' | '.join(map(str, row.values()))} |", flush=True)


if __name__ == "__main__":
    main()
