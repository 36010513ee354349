#!/usr/bin/env python3
"""Recomputes the figures in data/published.csv, and builds and verifies the large catalogues.

A full run takes about half an hour and 20 GB of disk, and records what it
reproduced in data/reproduced.csv. It fails if any figure differs.
"""

import argparse
import csv
import functools
import io
import re
import tempfile
from pathlib import Path

from measure import ROOT, TOURCAT, Run, header, row, run, tourcat

# Each family with its distinct tours and diagrams, where known, and whether it is quick.
CATALOGUES: list[tuple[str, int | None, int | None, bool]] = [
    ("--board 6x7", 267_183, 1_067_638, True),
    ("--board 6x6 --kind open", 414_870, 3_318_960, True),
    ("--board 6x6 --kind pseudo", 3397, 26_374, True),
    ("--board 8x8 --symmetric half-turn", 608_233, 2_432_932, True),
    ("--board 10x10 --symmetric quarter-turn", 415_902, None, True),
    ("--board 8x8 --kind pseudo --symmetric octonary", 33, 33, True),
    ("--board 5x10", None, 13_311_268, False),
    ("--board 6x8", None, 55_488_142, False),
]
OPTIONS = {
    "board": "board",
    "piece": "piece",
    "kind": "kind",
    "from_cell": "from",
    "symmetric": "symmetric",
    "pattern": "pattern",
}


def first_row(text: str) -> dict[str, str]:
    return next(csv.DictReader(io.StringIO(text)))


def catalogues(quick_only: bool, folder: Path) -> None:
    header("Catalogue", "Distinct", "Diagrams", "Size", "Build", "Verify")
    for options, distinct, diagrams, quick in CATALOGUES:
        if quick or not quick_only:
            built, verified = tourcat(["build", *options.split()], folder), tourcat(["verify"], folder)
            sql = "SELECT count(*) AS tours, sum(diagrams) AS diagrams FROM tours"
            found = first_row(tourcat(["query", sql, "--format", "csv"], folder).out)
            if distinct not in (None, int(found["tours"])) or diagrams not in (None, int(found["diagrams"])):
                raise SystemExit(f"{options} gives {found}")
            file = folder / "tours.sqlite"
            row([f"`{options}`", *found.values(), f"{file.stat().st_size / 1e6:.0f} MB", built, verified])
            file.unlink()


def chessboard(folder: Path) -> None:
    """The report reads the census from data/, so it is computed again here, and so is the total."""
    options = ["count", "--board", "8x8", "--format", "csv"]
    census = tourcat([*options, "--by", "slants"], folder).out
    total = int(first_row(tourcat(options, folder).out)["diagrams"])
    if census != (ROOT / "data/8x8-by-slants.csv").read_text():
        raise SystemExit(f"the census by slants differs from the stored one:\n{census}")
    if total != sum(int(line["diagrams"]) for line in csv.DictReader(io.StringIO(census))):
        raise SystemExit(f"the chessboard's total, {total}, is not the sum of its census")
    print(f"\nThe chessboard has {total} closed diagrams, and its census is the stored one.")


@functools.cache
def count(options: tuple[str, ...], seconds: int, folder: Path) -> Run:
    """One count, which may serve for both diagrams and directed tours."""
    result = run(["timeout", str(seconds), TOURCAT, "count", *options, "--format", "csv"], folder)
    if result.code == 0 and result.seconds > 10:
        row([f"`{' '.join(options)}`", result])
    return result


def compute(figure: dict[str, str], seconds: int, folder: Path) -> str:
    """Our value for a published figure, or why there is none."""
    family = [
        word
        for column, option in OPTIONS.items()
        if figure[column]
        for word in (f"--{option}", figure[column])
    ]
    distinct = figure["quantity"] == "distinct"
    if figure["where"]:
        (folder / "tours.sqlite").unlink(missing_ok=True)
        tourcat(["build", *family], folder)
        sql = f"SELECT coalesce(sum({1 if distinct else 'diagrams'}), 0) AS n FROM tours WHERE {figure['where']}"
        return first_row(tourcat(["query", sql, "--format", "csv"], folder).out)["n"]
    result = count((*family, *["--distinct"] * distinct), seconds, folder)
    if result.code == 124 or "beyond reach" in result.err:
        return "not tried to the end" if result.code == 124 else "beyond reach"
    return first_row(result.out)["distinct_tours" if distinct else figure["quantity"]]


def figures(only: str, seconds: int, folder: Path) -> None:
    with open(ROOT / "data/published.csv") as file:
        published = list(csv.DictReader(file))
    with open(ROOT / "data/reproduced.csv") as file:
        earlier = {",".join(fields[:-1]): fields[-1] for fields in csv.reader(file)}
    header("Long count", "Time and memory")
    for figure in published:
        del figure["source"]
        key = ",".join(figure.values())
        if key in earlier and not re.search(only, key):
            figure["outcome"] = earlier[key]
            continue
        ours = compute(figure, seconds, folder)
        figure["outcome"] = (
            "reproduced" if ours == figure["value"] else f"DIFFERS: {ours}" if ours.isdigit() else ours
        )
        if figure["outcome"] != "reproduced":
            print(*figure.values(), flush=True)
    with open(ROOT / "data/reproduced.csv", "w") as file:
        writer = csv.DictWriter(file, list(published[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(published)
    outcomes = [figure["outcome"] for figure in published]
    print(f"\n{outcomes.count('reproduced')} of {len(outcomes)} published figures are reproduced.")
    if any(outcome.startswith("DIFFERS") for outcome in outcomes):
        raise SystemExit(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only what takes seconds")
    parser.add_argument("--seconds", type=int, default=1800, help="the time allowed for each figure")
    parser.add_argument("--only", default="", metavar="PATTERN", help="only new figures and those that match")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if not options.only:
            catalogues(options.quick, Path(folder))
            chessboard(Path(folder))
        if not options.quick:
            figures(options.only, options.seconds, Path(folder))


if __name__ == "__main__":
    main()
