"""Times one `binet sweep` beside a separate `binet mine` for each of its 105 cells.

Both are whole processes. With --check, each exported cell must equal its own run, byte for byte.
"""

import argparse
import itertools
import sys
import tempfile
from pathlib import Path

from measure import (
    BINET,
    SHARED,
    Argument,
    call,
    print_header,
    print_row,
    require_reference_data,
    time_binet,
)

CS = (25, 36, 49, 64, 100, 200, 400)
TAUS = (0, 1, 2)
BETAS = (0.65, 0.7, 0.75, 0.8, 0.85)
GRID = ("-C", ",".join(map(str, CS)), "--tau", "0,1,2", "--beta", "0.65:0.85:0.05")


def tables(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name != "run.json"}


def compare(name: str, tumor: Path, stroma: Path, work: Path, check: bool) -> None:
    inputs: list[Argument] = ["--tumor", tumor, "--stroma", stroma, "--variance-filter", 0]
    swept = time_binet([BINET, "sweep", *inputs, *GRID], work / "sweep", 3)
    separate = 0.0
    for c, tau, beta in itertools.product(CS, TAUS, BETAS):
        cell: list[Argument] = ["-C", c, "--tau", tau, "--beta", beta]
        separate += time_binet([BINET, "mine", *inputs, *cell], work / "mine", 1).seconds
        if check:
            call(
                BINET, "export", "--from", work / "sweep", *cell, "--out", work / "cell", "--force"
            )
            if tables(work / "cell") != tables(work / "mine"):
                sys.exit(f"{name}: the cell {cell} differs from its own run")
    stored = (work / "sweep" / "results.h5").stat().st_size / 1e6
    print_row(
        name,
        f"{swept.seconds:.2f} s",
        f"{separate:.1f} s",
        f"{separate / swept.seconds:.1f}x",
        f"{swept.peak_megabytes:.0f} MB",
        f"{stored:.0f} MB",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    require_reference_data()
    print_header("Input", "sweep", "105 runs", "Ratio", "Peak memory", "results.h5")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        real = SHARED / "data" / "gse5847"
        compare("GSE5847", real / "tumor.tsv.gz", real / "stroma.tsv.gz", work, arguments.check)
        made = work / "pair"
        call(
            sys.executable,
            "-B",
            SHARED / "reference/make_pair.py",
            made,
            "--genes",
            18000,
            "--samples",
            47,
        )
        compare(
            "Simulated, 18,000 x 47", made / "tumor.tsv", made / "stroma.tsv", work, arguments.check
        )


if __name__ == "__main__":
    main()
