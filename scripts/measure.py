"""Runs a command and measures it. The other scripts share this."""

import os
import platform
import subprocess
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOURCAT = os.environ.get("TOURCAT", str(ROOT / "target/release/tourcat"))


@dataclass
class Run:
    seconds: float
    megabytes: float
    code: int
    out: str
    err: str

    def time(self) -> str:
        return f"{self.seconds * 1000:.3g} ms" if self.seconds < 0.9995 else f"{self.seconds:.3g} s"

    def __str__(self) -> str:
        return f"{self.time()}, {self.megabytes:.0f} MB"


def run(command: list[str], folder: Path, keep_output: bool = True) -> Run:
    """Whole-process wall time and peak memory. The peak is never below this script's own."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=out if keep_output else subprocess.DEVNULL,
            stderr=err,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        texts = [file.read().decode(errors="replace") for file in (out, err)]
    return Run(seconds, usage.ru_maxrss * 1024 / 1e6, process.returncode, *texts)


def tourcat(arguments: list[str], folder: Path, keep_output: bool = True, code: int = 0) -> Run:
    """Runs a tourcat command that must exit with `code`."""
    result = run([TOURCAT, *arguments], folder, keep_output)
    if result.code != code:
        raise SystemExit(
            f"tourcat {' '.join(arguments)} exited with {result.code}:\n{result.out}{result.err}"
        )
    return result


def row(fields: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, fields)) + " |", flush=True)


def header(*names: str) -> None:
    print()
    row(names)
    row("---" for _ in names)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    model = next((line.split(":")[1].strip() for line in lines if "model name" in line), platform.machine())
    return f"{model}, {os.cpu_count()} cores"
