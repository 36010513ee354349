#!/usr/bin/env python3
"""Times tourcat beside SSHAM and TdZdd on graphs that are not boards, and on restricted chessboards.

No program uses symmetry on the graphs. tourcat gets their edges shuffled, and the peers get the vertices
in a natural order. Every count is checked. The tables are Markdown, for docs/performance.md.
"""

import argparse
import math
import random
import re
import shlex
import statistics
import tempfile
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path

from benchmark_peers import FORMATS, Graph, graph, median
from measure import Run, header, machine, row, run, tourcat

Point = tuple[int, ...]

# The wedges at the four centre cells. The first is the largest class in Knuth's census.
WEDGES = [
    "d7-e5-g4,b4-d5-e7,b5-d4-e2,d2-e4-g5",
    "c4-e5-g6,c3-d5-f6,b3-d4-f5,c5-e4-f2",
    "d3-e5-g4,b6-d5-f4,c2-d4-f5,c3-e4-g3",
]


def between(points: Iterable[Point], adjacent: Callable[[Point, Point], bool]) -> Graph:
    vertices = list(points)
    return [[place for place, b in enumerate(vertices) if adjacent(a, b) or adjacent(b, a)] for a in vertices]


def box(sides: Point, leap: list[int]) -> Graph:
    return between(
        product(*map(range, sides)),
        lambda a, b: sorted(abs(i - j) for i, j in zip(a, b, strict=True)) == leap,
    )


def petersen(n: int, k: int) -> Graph:
    return between(
        product(range(n), range(2)),
        lambda a, b: b in [(a[0], 1 - a[1]), ((a[0] + (k if a[1] else 1)) % n, a[1])],
    )


def circulant(n: int, jumps: list[int]) -> Graph:
    return between(product(range(n)), lambda a, b: (b[0] - a[0]) % n in jumps)


def regular(n: int, degree: int) -> Graph:
    """A random one, in breadth-first order."""
    chance = random.Random(n)
    edges: set[frozenset[int]] = set()
    while len(edges) < n * degree // 2:
        ends = chance.sample(list(range(n)) * degree, n * degree)
        edges = {frozenset(pair) for pair in zip(ends[::2], ends[1::2], strict=True) if pair[0] != pair[1]}
    order = [0]
    for a in order:
        order += [b for b in range(n) if frozenset((a, b)) in edges and b not in order]
    return between(product(order), lambda a, b: frozenset(a + b) in edges)


def nearest(n: int, neighbours: int) -> Graph:
    """Random points of a square from left to right, each joined to its nearest."""
    chance = random.Random(n)
    points: list[Point] = sorted((chance.randrange(10**6), chance.randrange(10**6)) for _ in range(n))
    near = {a: sorted(points, key=lambda b: math.dist(a, b))[1 : neighbours + 1] for a in points}
    return between(points, lambda a, b: b in near[a])


GRAPHS: dict[str, Callable[[], Graph]] = {
    "The 5-cube": lambda: box((2,) * 5, [0, 0, 0, 0, 1]),
    "The 4x3x3 grid": lambda: box((4, 3, 3), [0, 0, 1]),
    "The 4x4x3 grid": lambda: box((4, 4, 3), [0, 0, 1]),
    "The knight's 4x4x2 box": lambda: box((4, 4, 2), [0, 1, 2]),
    "The complete graph on 13": lambda: circulant(13, list(range(1, 7))),
    "The Paley graph on 17": lambda: circulant(17, [1, 2, 4, 8]),
    "The circulant C50(1, 7)": lambda: circulant(50, [1, 7]),
    "The Petersen graph GP(60, 7)": lambda: petersen(60, 7),
    "Random, cubic, on 130": lambda: regular(130, 3),
    "Random, 4-regular, on 50": lambda: regular(50, 4),
    "Random, 5-regular, on 30": lambda: regular(30, 5),
    "Random, 6 nearest, on 60": lambda: nearest(60, 6),
}


def with_wedges(wedges: str) -> Graph:
    """The chessboard, on which each centre cell has only the two moves of its wedge."""
    lists = graph("8x8", "", False)
    for wedge in wedges.split(","):
        before, centre, after = (
            "abcdefgh".index(name[0]) * 8 + int(name[1]) - 1 for name in wedge.split("-")
        )
        for other in set(lists[centre]) - {before, after}:
            lists[centre].remove(other)
            lists[other].remove(centre)
    return lists


def time_peer(name: str, command: list[str], lists: Graph, diagrams: int, limit: int, folder: Path) -> Run:
    """A run that fails has run out of time or memory, and counts as the limit."""
    (folder / "graph").write_text(FORMATS[name](lists))
    bounded = ["prlimit", f"--as={16 * 10**9}", "timeout", str(limit), *command, "graph"]
    result = median(lambda: run(bounded, folder))
    if result.code != 0:
        result.seconds = limit
    elif str(diagrams) not in re.findall(r"\d+", result.out + result.err):
        raise SystemExit(f"{name} does not find {diagrams}:\n{result.out[-500:]}{result.err[-500:]}")
    return result


def time_tourcat(arguments: str, folder: Path) -> tuple[Run, int]:
    result = median(lambda: tourcat([*arguments.split(), "--format", "csv"], folder))
    names, values = (line.split(",") for line in result.out.splitlines())
    return result, int(values[names.index("diagrams")])


def shown(peer: Run) -> str:
    return peer.time() if peer.code == 0 else "stopped"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "ssham", "tdzdd":
        parser.add_argument("--" + name, type=shlex.split, metavar="COMMAND", required=True)
    parser.add_argument("--limit", type=int, default=10, metavar="SECONDS", help="for a peer on a graph")
    parser.add_argument("--only", default="", metavar="PATTERN", help="only the graphs or wedges that match")
    options = vars(parser.parse_args())
    print(machine())
    with tempfile.TemporaryDirectory() as temporary:
        folder, ratios = Path(temporary), []
        header("Graph", "Cycles", "tourcat", "SSHAM", "TdZdd", "Ratio")
        for title in filter(re.compile(options["only"]).search, GRAPHS):
            lists = GRAPHS[title]()
            edges = [f"{a} {b}\n" for a, others in enumerate(lists) for b in others if a < b]
            (folder / "edges").write_text("".join(random.Random(0).sample(edges, len(edges))))
            ours, diagrams = time_tourcat("count --graph edges", folder)
            peers = [
                time_peer(name, options[name], lists, diagrams, options["limit"], folder)
                for name in ("ssham", "tdzdd")
            ]
            ratios.append(min(peer.seconds for peer in peers) / ours.seconds)
            bound = "over " if all(peer.code for peer in peers) else ""
            row([title, diagrams, ours.time(), *map(shown, peers), f"{bound}{ratios[-1]:.3g}"])
        if ratios:
            print(f"\nThe median ratio is {statistics.median(ratios):.3g}.")

        header("`--with`", "Diagrams", "`count`", "`enumerate --count`", "SSHAM", "Ratio")
        for wedges in filter(re.compile(options["only"]).search, WEDGES):
            swept, diagrams = time_tourcat(f"count --board 8x8 --with {wedges}", folder)
            listed, found = time_tourcat(f"enumerate --count --board 8x8 --with {wedges}", folder)
            assert found == diagrams
            peer = time_peer("ssham", options["ssham"], with_wedges(wedges), diagrams, 3600, folder)
            row(
                [
                    f"`{wedges}`",
                    diagrams,
                    swept.time(),
                    listed.time(),
                    shown(peer),
                    f"{peer.seconds / listed.seconds:.3g}",
                ]
            )


if __name__ == "__main__":
    main()
