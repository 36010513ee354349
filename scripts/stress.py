#!/usr/bin/env python3
"""Kills build, merge and export at random moments, and checks that nothing is lost.

As root on Linux it also fills a real disk, and tries a read-only one.
"""

import argparse
import os
import random
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from measure import TOURCAT, run, tourcat

FAMILY = ["--board", "3x18"]


def state(path: Path) -> list[str]:
    """All that the file holds, as Python's SQLite sees it; nothing, if it is not there."""
    if not path.exists():
        return []
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return [f"{name} {hash(tuple(db.execute(f'SELECT * FROM {name}')))}" for name in tables]


def kill_often(
    arguments: list[str], folder: Path, reset: Callable[[], object], look: Callable[[], list[str]], kills: int
) -> None:
    """After each kill, what `look` sees must be what it saw before the command, or after a whole run."""
    reset()
    before = look()
    seconds = tourcat(arguments, folder).seconds
    after = look()
    assert before != after
    outcomes = []
    for _ in range(kills):
        reset()
        process = subprocess.Popen(
            [TOURCAT, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        time.sleep(random.uniform(0, 1.1 * seconds))
        process.kill()
        process.wait()
        seen = look()
        # An export's files take their names one by one, so each is judged alone.
        whole = (
            all(item in before + after for item in seen)
            if arguments[0] == "export"
            else seen in (before, after)
        )
        assert whole and len(seen) >= len(before), f"{arguments[0]} left {seen}"
        outcomes.append(seen == after)
    tourcat(arguments, folder)
    assert look() == after
    print(
        f"{' '.join(arguments)}: {outcomes.count(False)} kills left the old state, and {outcomes.count(True)} the new"
    )


def kills(folder: Path, count: int) -> None:
    tourcat(["build", *FAMILY, "--db", "old"], folder)
    with closing(sqlite3.connect(folder / "old")) as db:
        db.executescript("CREATE TABLE notes AS SELECT 'mine'; UPDATE tours SET crossings = 0")
    tourcat(["build", "--board", "3x16", "--db", "other"], folder)
    tourcat(["export", "--db", "other", "-o", "stale"], folder)
    for part in "01":
        tourcat(["build", *FAMILY, "--shard", f"{part}/2", "--db", part], folder)
    target, exported = folder / "tours.sqlite", folder / "csv"

    def stale_export() -> None:
        shutil.rmtree(exported, ignore_errors=True)
        shutil.copytree(folder / "stale", exported)

    def files() -> list[str]:
        return [f"{file.name} {hash(file.read_bytes())}" for file in sorted(exported.glob("[!.]*"))]

    for arguments in ["build", *FAMILY], ["merge", "0", "1"]:
        kill_often(arguments, folder, lambda: target.unlink(missing_ok=True), lambda: state(target), count)
        kill_often(
            arguments, folder, lambda: shutil.copy(folder / "old", target), lambda: state(target), count
        )
    kill_often(["export", "-o", "csv"], folder, stale_export, files, count)


def disks(folder: Path) -> None:
    disk = folder / "disk"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=20m", "tmpfs", disk], check=True)
    try:
        shutil.copy(folder / "old", disk / "tours.sqlite")
        before = state(disk / "tours.sqlite")
        for remount, words in ([], ("room", "space", "disk")), (["-o", "remount,ro"], ("write",)):
            if remount:
                subprocess.run(["mount", *remount, disk], check=True)
            for arguments in (
                ["build", *FAMILY],
                ["merge", "../0", "../1"],
                ["export", "-o", "csv", "--db", "../tours.sqlite"],
                ["list", "-o", "list", "--format", "json", "--columns", "all"],
            ):
                result = run([TOURCAT, *arguments], disk)
                assert result.code == 1 and any(word in result.err for word in words), result
                print(result.err.strip())
            tourcat(["show", "1"], disk)
            assert state(disk / "tours.sqlite") == before
            assert [file.name for file in disk.rglob("*") if file.is_file()] == ["tours.sqlite"]
    finally:
        subprocess.run(["umount", disk], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="how many times to kill each command")
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        kills(Path(folder), parser.parse_args().kills)
        if os.geteuid() == 0:
            disks(Path(folder))


if __name__ == "__main__":
    main()
