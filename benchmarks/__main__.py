"""Print the tables of docs/benchmarks.md and docs/results.md.

The environment variable CROWDCLEAN_DATA names the folder of data sets.
"""

import argparse
import importlib
import warnings

SPEED = [
    "text_lime",
    "table_lime",
    "picture_lime",
    "hugging_face",
    "explainers",
    "votes",
    "refit",
    "rounds",
    "serving",
    "deploying",
    "interfaces",
    "scale",
    "picture_scale",
]
QUALITY = [
    "text_fidelity",
    "picture_fidelity",
    "faithfulness",
    "cleaning",
    "pictures",
    "coverage",
    "coverage_over_seeds",
    "labelling",
]


def main():
    """Run the benchmarks named on the command line or, by default, those that measure speed."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    choices = f"Default: {' '.join(SPEED)}. Also: {' '.join(QUALITY)}."
    parser.add_argument("names", nargs="*", metavar="NAME", help=choices)
    names = parser.parse_args().names or SPEED
    unknown = [name for name in names if name not in SPEED + QUALITY]
    if unknown:
        parser.error(f"there is no benchmark {unknown[0]!r}")

    warnings.simplefilter("ignore", FutureWarning)  # The peers are older than scikit-learn.
    for name in names:
        print(f"\n## {name}\n", flush=True)
        benchmark = importlib.import_module(f"benchmarks.{name}")
        _print_table(benchmark.run())


def _print_table(rows):
    """Print a Markdown table row by row, because one row can take minutes to measure."""
    for number, row in enumerate(rows):
        if number == 0:
            _print_row(row.keys())
            print("|" + "---|" * len(row))
        _print_row(row.values())


def _print_row(cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    main()
