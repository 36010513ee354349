#!/usr/bin/env python3
"""Times tourcat beside its peers in one run, and checks every count.

Build the peers yourself, and give their commands. Each gets the knight's graph as a file in its own
format. The tables are Markdown, for docs/performance.md.
"""

import argparse
import re
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import TOURCAT, Run, header, machine, row, run, tourcat

Graph = list[list[int]]

# The work, tourcat's arguments, the board, and the peers that do the same.
LISTING = [
    ("build", "6x6", ["hc_list"]),
    ("enumerate --diagrams", "6x6", ["hc_list"]),
    ("enumerate --diagrams", "6x7", ["hc_list"]),
    ("build", "6x7", ["hc_list"]),
    ("enumerate --count", "6x8", ["ssham", "hc_count"]),
    ("enumerate --count", "5x10", ["ssham", "hc_count"]),
    ("enumerate --count", "3x22", ["ssham", "hc_count"]),
    ("enumerate --count --kind open", "6x6", ["ssham", "hc_count"]),
    ("enumerate --count --wrap torus", "4x5", ["ssham", "hc_count"]),
    ("enumerate --count --wrap cylinder", "5x5", ["ssham", "hc_count"]),
    ("enumerate --count --piece 0,1", "8x8", ["ssham", "hc_count"]),
    ("enumerate --count --piece 0,1+1,1", "5x5", ["ssham", "hc_count"]),
]
COUNTING = [
    ("count", "3x100", ["tdzdd", "dynaham", "graphillion"]),
    ("count", "5x20", ["tdzdd", "dynaham", "graphillion"]),
    ("count", "6x10", ["tdzdd", "dynaham", "graphillion"]),
    ("count", "6x20", ["tdzdd", "dynaham"]),
    ("count", "7x8", ["tdzdd"]),
    ("count", "8x8", []),
    ("count --by slants", "8x8", []),
]

GRAPHILLION = """
import sys
from graphillion import GraphSet
lists = [map(int, line.split()) for line in open(sys.argv[1])]
GraphSet.set_universe([(a, b) for a, line in enumerate(lists, 1) for b in line], traversal="as-is")
print("cycles:", GraphSet.cycles(is_hamilton=True).len())
"""


def graph(board: str, work: str, interleaved: bool) -> Graph:
    """Cells go file by file: straight up each, or up its even ranks and down its odd ones."""
    ranks, files = map(int, board.split("x"))
    order = [*range(0, ranks, 2), *reversed(range(1, ranks, 2))] if interleaved else list(range(ranks))
    index = {(x, y): x * ranks + place for x in range(files) for place, y in enumerate(order)}
    leaps = [(int(a), int(b)) for a, b in re.findall(r"(\d),(\d)", work)] or [(1, 2)]
    steps = {(x * i, y * j) for a, b in leaps for x, y in ((a, b), (b, a)) for i in (1, -1) for j in (1, -1)}

    def reached(x: int, y: int) -> tuple[int, int]:
        return (x % files if "--wrap" in work else x, y % ranks if "torus" in work else y)

    targets = [{index.get(reached(x + i, y + j), -1) for i, j in steps} - {-1, index[x, y]} for x, y in index]
    lists = [sorted(cells) for cells in targets]
    if "open" in work:  # Paths are the circuits through one more vertex.
        lists = [[*cells, len(lists)] for cells in lists] + [list(range(len(lists)))]
    return lists


def later_neighbours(lists: Graph) -> list[str]:
    return [" ".join(str(b + 1) for b in cells if b > a) for a, cells in enumerate(lists)]


def as_groups_and_graphs(lists: Graph) -> str:
    lines = [f"{-a} {line}" for a, line in enumerate(later_neighbours(lists), 1) if line]
    return "\n".join(["$", "&Graph", "tours", str(len(lists)), *lines, "0", ""])


def as_graphbase(lists: Graph) -> str:
    vertices: list[str] = []
    arcs: list[str] = []
    for a, cells in enumerate(lists):
        vertices.append(f'"{a}",A{len(arcs)}')
        for b in cells:
            arcs.append(f"V{b},{f'A{len(arcs) + 1}' if b != cells[-1] else 0},1")
    title = f"* GraphBase graph (util_types {'Z' * 14},{len(lists)}V,{len(arcs)}A)"
    sections = ["* Vertices", *vertices, "* Arcs", *arcs, "* Checksum -1", ""]
    return "\n".join([title, f'"tours",{len(lists)},{len(arcs)}', *sections])


def as_lists(lists: Graph) -> str:
    return "\n".join(later_neighbours(lists)) + "\n"


FORMATS: dict[str, Callable[[Graph], str]] = {
    "hc_list": as_groups_and_graphs,
    "hc_count": as_groups_and_graphs,
    "ssham": as_graphbase,
    "dynaham": as_graphbase,
    "tdzdd": as_lists,
    "graphillion": as_lists,
}


def median(once: Callable[[], Run]) -> Run:
    """The median of as many runs as fit in three seconds."""
    runs = [once()]
    while sum(run.seconds for run in runs) < 3:
        runs.append(once())
    return sorted(runs, key=lambda run: run.seconds)[(len(runs) - 1) // 2]


def lines_printed(command: list[str], folder: Path, mark: bytes) -> int:
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        assert process.stdout
        return sum(mark in line for line in process.stdout)


def time_peer(name: str, command: list[str], work: str, board: str, diagrams: int, folder: Path) -> Run:
    """A sweep is timed in both orders of the cells unless it is slow, and the better counts."""
    runs = []
    for interleaved in [True, False] if work == "count" else [False]:
        (folder / "graph").write_text(FORMATS[name](graph(board, work, interleaved)))
        result = median(lambda: run([*command, "graph"], folder, keep_output=name != "hc_list"))
        if name == "hc_list":
            agrees = lines_printed([*command, "graph"], folder, b"<") == diagrams
        else:
            agrees = str(diagrams) in re.findall(r"\d+", result.out + result.err)
        if not agrees:
            raise SystemExit(
                f"{name} does not find {diagrams} for {work} on {board}:\n{result.out[-500:]}{result.err[-500:]}"
            )
        runs.append(result)
        if result.seconds > 8:
            break
    return min(runs, key=lambda run: run.seconds)


def time_tourcat(work: str, board: str, folder: Path, prefix: list[str]) -> Run:
    def once() -> Run:
        (folder / "tours.sqlite").unlink(missing_ok=True)
        result = run(
            [*prefix, TOURCAT, *work.split(), "--board", board], folder, keep_output="--diagrams" not in work
        )
        assert result.code == 0, result.err
        return result

    return median(once)


def diagrams_found(work: str, board: str, result: Run, folder: Path) -> int:
    if "--diagrams" in work:
        return lines_printed([TOURCAT, *work.split(), "--board", board], folder, b"\n")
    if work == "build":
        return int(tourcat(["query", "SELECT count(*) FROM diagrams"], folder).out.split()[-1])
    column = result.out.split("\n")[0].split().index("diagrams")
    return sum(int(line.split()[column]) for line in result.out.splitlines()[2:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in FORMATS:
        what = "a Python that has it" if name == "graphillion" else "its command, less the graph's file"
        parser.add_argument("--" + name.replace("_", "-"), type=shlex.split, metavar="COMMAND", help=what)
    parser.add_argument(
        "--only", default="", metavar="PATTERN", help="only the rows that match, as in 'count.*6x10'"
    )
    options = vars(parser.parse_args())
    if options["graphillion"]:
        options["graphillion"] += ["-c", GRAPHILLION]
    print(machine())
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for table in LISTING, COUNTING:
            header("Work", "Diagrams", "tourcat", "Peers", "Ratio", "On one core")
            for work, board, names in table:
                if not re.search(options["only"], f"{work} --board {board}"):
                    continue
                ours = time_tourcat(work, board, folder, [])
                diagrams = diagrams_found(work, board, ours, folder)
                peers = {
                    name: time_peer(name, options[name], work, board, diagrams, folder)
                    for name in names
                    if options[name]
                }
                best = min((peer.seconds for peer in peers.values()), default=0)
                ratios = ["", ""]
                if peers:
                    alone = time_tourcat(work, board, folder, ["taskset", "--cpu-list", "0"])
                    ratios = [f"{best / timed.seconds:.3g}" for timed in (ours, alone)]

                def shown(timed: Run) -> str:
                    return str(timed) if timed.megabytes > 50 else timed.time()

                count = diagrams if diagrams < 10**15 else f"{len(str(diagrams))} digits"
                others = "; ".join(f"{name} {shown(peer)}" for name, peer in peers.items())
                row([f"`{work} --board {board}`", count, shown(ours), others, *ratios])


if __name__ == "__main__":
    main()
