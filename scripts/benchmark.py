#!/usr/bin/env python3
"""Times every command on a usual input and on a much larger one, with its peak memory.

It needs about 8 GB of disk in TMPDIR. The table is Markdown, for docs/performance.md.
"""

import argparse
import itertools
import re
import shlex
import tempfile
from pathlib import Path

from measure import header, machine, row, tourcat

# Each command, with what goes in its {} for the two runs, and how much larger the second job is.
# A row may use the files of the rows above it.
SIZES = ("3x20", "3x22")
ROWS: list[tuple[str, tuple[str, str], str]] = [
    ("build --board {0} --db {0}", SIZES, "362,192 and 3,516,314 rows"),
    ("build --board {0} --db {0} --method search", SIZES, "the same, rebuilt"),
    ("verify --db {}", SIZES, "the same rows"),
    ("query 'SELECT crossings, count(*) FROM tours GROUP BY 1' --db {}", SIZES, "the same rows"),
    ("list --format csv --db {}", SIZES, "the same rows"),
    ("list --format json --columns all --db {}", SIZES, "the same rows"),
    ("show 300000 --db {}", SIZES, "one row"),
    ("report --db {}", SIZES, "the same rows"),
    ("export -o csv --db {}", SIZES, "the same rows"),
    ("draw --symmetry binary --limit 100 -o sheet.png --db {}", SIZES, "100 tours"),
    ("site --symmetry binary -o site --db {}", SIZES, "the symmetric tours"),
    ("build --board {0} --shard 0/2 --db {0}.0", SIZES, "half the rows"),
    ("build --board {0} --shard 1/2 --db {0}.1", SIZES, "the other half"),
    ("merge {0}.0 {0}.1 --db {0}.merged", SIZES, "all the rows"),
    ("enumerate --board 3x20 --diagrams --limit {0} -o {0}.txt", ("100000", "1000000"), "10 times the lines"),
    ("identify {}.txt --format csv --db 3x20", ("100000", "1000000"), "10 times the lines"),
    ("enumerate --kind open --limit {0} --diagrams -o {0}.open", ("100000", "1000000"), "10 times the lines"),
    ("identify {}.open --format csv", ("100000", "1000000"), "10 times the lines"),
    ("identify {}.grids --format csv", ("100000", "1000000"), "10 times the labelled 6x6 grids"),
    ("identify {}.slips --format csv", ("100000", "1000000"), "the same, each with a slip"),
    ("enumerate --board 14x14 --piece giraffe --limit {}", ("100000", "1000000"), "10 times the lines"),
    ("enumerate --board 9x10 --piece king --limit {}", ("1000000", "10000000"), "10 times the lines"),
    ("enumerate --count --kind open --board {}", ("4x13", "4x14"), "5.4 times the tours"),
    ("enumerate --count --kind pseudo --board {}", ("6x7", "6x8"), "60 times the tours"),
    ("enumerate --count --wrap cylinder --board {}", ("3x13", "3x15"), "12 times the tours"),
    ("enumerate --count --symmetric half-turn --board {}", ("5x14", "5x16"), "5 times the tours"),
    ("count --distinct --board {}", ("5x40", "5x400"), "10 times the length and digits"),
    ("count --symmetric half-turn --board {}", ("6x20", "6x200"), "10 times the length and digits"),
    ("count --board 3x1..{}", ("100", "1000"), "10 times the length and digits"),
    ("count --kind open --piece wazir --board {}", ("10x10", "10x100"), "10 times the length and digits"),
    ("count --wrap cylinder --board {}", ("10x5", "100x5"), "10 times the length and digits"),
    ("solve --kind closed --board {}", ("1000x1000", "3162x3162"), "10 times the cells"),
    ("solve --board {} --from a1 --to ala7", ("7x999", "7x9999"), "10 times the cells"),
    ("solve --board {} --from sa4", ("4x1000", "4x10000"), "10 times the cells"),
    (
        "solve --piece zebra --holes e5,e6 --kind closed --board {}",
        ("300x300", "950x950"),
        "10 times the cells",
    ),
    ("solve --wrap torus --kind closed --board {}", ("301x301", "951x951"), "10 times the cells"),
    ("solve --method warnsdorff --board {0} -o {0}.grid", ("95x95", "300x300"), "10 times the cells"),
    ("solve --board {0} -o {0}.grid", ("316x316", "1000x1000"), "10 times the cells"),
    ("identify {}.grid", ("316x316", "1000x1000"), "10 times the cells"),
    ("draw {}.grid", ("316x316", "1000x1000"), "10 times the cells"),
    ("link {}.grid", ("316x316", "1000x1000"), "10 times the cells"),
    ("link squares-and-diamonds --format csv --limit {}", ("100000", "1000000"), "10 times the lines"),
    ("magic --format csv --board {}", ("13x13", "19x19"), "11 times the numbers"),
]


def write_grids(path: Path, count: int) -> None:
    """Writes 6x6 tours as boards with rank and file labels, with a blank line after each.

    A second file has the same boards, each with one wrong number.
    """
    lines = tourcat(["enumerate", "--diagrams"], path.parent).out.splitlines()
    grids = []
    for cells in map(str.split, lines):
        ranks = (
            f"{rank} |" + "".join(f"{cells.index(file + rank) + 1:3}" for file in "abcdef")
            for rank in "654321"
        )
        grids.append("\n".join([*ranks, "     a  b  c  d  e  f", "", ""]))
    slips = [grid.replace("17", "18") for grid in grids]
    for suffix, boards in ((".grids", grids), (".slips", slips)):
        with open(path.with_suffix(suffix), "w") as file:
            file.writelines(itertools.islice(itertools.cycle(boards), count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="PATTERN", help="only the commands that match")
    only = parser.parse_args().only
    print(machine())
    header("Command", "In place of `{}`", "Jobs", "Smaller", "Larger")
    with tempfile.TemporaryDirectory() as folder:
        for count in (100000, 1000000):
            write_grids(Path(folder) / str(count), count)
        for command, inputs, jobs in ROWS:
            if re.search(only, command):
                code = 1 if ".slips" in command else 0
                runs = [
                    tourcat(shlex.split(command.format(size)), Path(folder), keep_output=False, code=code)
                    for size in inputs
                ]
                row([f"`{command.replace('{0}', '{}')}`", ", ".join(inputs), jobs, *runs])


if __name__ == "__main__":
    main()
