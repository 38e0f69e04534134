"""Times the loading of a large TSV matrix beside R's data.table::fread, on the same cores.

fread is timed inside R, without R's start. Both read a file that the system has cached.
"""

import argparse
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from measure import BINET, call, print_header, print_row

FREAD = """
arguments <- commandArgs(TRUE)
data.table::setDTthreads(as.integer(arguments[2]))
seconds <- system.time(table <- data.table::fread(arguments[1], showProgress = FALSE))[["elapsed"]]
peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
cat(seconds, gsub("[^0-9]", "", peak), dim(table))
"""


@dataclass(frozen=True, order=True)
class Load:
    seconds: float
    peak_megabytes: float
    whole_seconds: float = 0


def write_matrix(path: Path, kind: str, rows: int, samples: int) -> None:
    """Each row is a window of its own into one long run of values, which is quick to write."""
    random = np.random.default_rng(1)
    levels = random.normal(6, 2.5, size=1_000_000 + samples)
    if kind == "counts":
        counts = random.poisson(2**levels) * (random.random(len(levels)) < 0.6)
        cells = [str(count) for count in counts.tolist()]
    else:
        cells = [
            f"{level:.4f}" if kind == "4 decimals" else repr(level) for level in levels.tolist()
        ]
    with path.open("w") as file:
        print("gene", *(f"S{sample}" for sample in range(samples)), sep="\t", file=file)
        for row, start in enumerate(random.integers(1_000_000, size=rows).tolist()):
            file.write(f"G{row}\t" + "\t".join(cells[start : start + samples]) + "\n")


def load_with_binet(matrix: Path, threads: int, piped: bool = False) -> Load:
    """`import` leaves no record of its stages, so its note that the file is read marks the time."""
    out = matrix.with_suffix(".h5")
    source = f"<(cat '{matrix}')" if piped else f"'{matrix}'"
    command = f"exec '{BINET}' import {source} --threads {threads} --out '{out}'"
    start = time.perf_counter()
    with subprocess.Popen(
        ["bash", "-c", command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.stderr is not None
        read = [time.perf_counter() for line in process.stderr if line.startswith("read /")]
        _, status, usage = os.wait4(process.pid, 0)
    whole = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{command} failed")
    out.unlink()
    return Load(read[0] - start, usage.ru_maxrss * 1024 / 1e6, whole)


def load_with_fread(matrix: Path, threads: int, shape: tuple[int, int]) -> Load:
    seconds, kilobytes, rows, columns = call("Rscript", "-e", FREAD, matrix, threads).stdout.split()
    assert (int(rows), int(columns) - 1) == shape
    return Load(float(seconds), float(kilobytes) * 1024 / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[6_000, 20_000, 60_000])
    parser.add_argument("--samples", type=int, default=1_000)
    kinds = ["4 decimals", "17 digits", "counts"]
    parser.add_argument("--values", nargs="+", choices=kinds, default=kinds)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--pipe", action="store_true", help="binet reads from a pipe")
    options = parser.parse_args()
    if not shutil.which("Rscript"):
        sys.exit("This needs R with data.table; on Debian, r-cran-data.table")

    print_header(
        "Values",
        "Rows",
        "File",
        "binet",
        "fread",
        "Ratio",
        "binet's peak",
        "Over the matrix",
        "fread's peak",
        "Whole import",
    )
    with tempfile.TemporaryDirectory() as folder:
        matrix = Path(folder) / "matrix.tsv"
        for kind in options.values:
            for rows in options.rows:
                # A process of its own, or binet would inherit this one's peak memory.
                writer = multiprocessing.Process(
                    target=write_matrix, args=(matrix, kind, rows, options.samples)
                )
                writer.start()
                writer.join()
                os.sync()
                ours, theirs = [], []
                for _ in range(options.repeats):
                    ours.append(load_with_binet(matrix, options.threads, options.pipe))
                    theirs.append(load_with_fread(matrix, options.threads, (rows, options.samples)))
                binet, fread = (sorted(loads)[len(loads) // 2] for loads in (ours, theirs))
                print_row(
                    kind,
                    f"{rows:,}",
                    f"{matrix.stat().st_size / 1e6:.0f} MB",
                    f"{binet.seconds:.3f} s",
                    f"{fread.seconds:.3f} s",
                    f"{fread.seconds / binet.seconds:.2f}x",
                    f"{binet.peak_megabytes:.0f} MB",
                    f"{binet.peak_megabytes / (rows * options.samples * 8 / 1e6):.2f}x",
                    f"{fread.peak_megabytes:.0f} MB",
                    f"{binet.whole_seconds:.2f} s",
                )


if __name__ == "__main__":
    main()
