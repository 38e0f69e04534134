"""Times whole runs of binet, and formats the results."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Argument = str | int | float | Path


HERE = Path(__file__).resolve().parent
BINET = HERE.parent / "build" / "binet"
SHARED = Path(os.environ.get("BINET_SHARED", HERE.parent.parent / "shared"))


@dataclass(frozen=True)
class Run:
    seconds: float
    stages: dict[str, float]
    peak_megabytes: float
    splits: int


def call(*command: Argument) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} {command[1]} failed:\n{done.stderr}")
    return done


def require_reference_data() -> None:
    if not (SHARED / "reference").is_dir():
        sys.exit(f"{SHARED} has no reference folder; set BINET_SHARED")


def time_binet(command: Sequence[Argument], out: Path, repeats: int) -> Run:
    """Return the run of median length, from the start of the process to its exit."""
    runs = []
    for _ in range(repeats):
        shutil.rmtree(out, ignore_errors=True)
        start = time.perf_counter()
        call(*command, "--out", out)
        seconds = time.perf_counter() - start
        record = json.loads((out / "run.json").read_text())
        runs.append(
            Run(
                seconds,
                record["seconds"],
                record["peak_memory_bytes"] / 1e6,
                record["summary"].get("splits", 0),
            )
        )
    middle = statistics.median_high(run.seconds for run in runs)
    return next(run for run in runs if run.seconds == middle)


def binets_in(table: Path) -> list[tuple[str, ...]]:
    """Return each BiNet's tumor and stroma cells."""
    return [tuple(line.split("\t")[3:5]) for line in table.read_text().splitlines()[1:]]


def share_found(found: Path, expected: Path) -> str:
    wanted = set(binets_in(expected))
    return f"{len(wanted.intersection(binets_in(found))) / len(wanted):.3%}"


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)
