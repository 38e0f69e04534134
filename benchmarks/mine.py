"""Times binet's mining on the CPU beside NumPy, in one run on the same cores.

It needs the reference folder that BINET_SHARED names, about 10 GB of memory and 4 GB of disk.
"""

import argparse
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import (
    BINET,
    HERE,
    SHARED,
    Argument,
    binets_in,
    call,
    print_header,
    print_row,
    require_reference_data,
    share_found,
    time_binet,
)


@dataclass(frozen=True)
class Case:
    name: str
    beta: float = 0.7
    simulated: tuple[int, int] | None = None  # genes a side, samples
    files: tuple[str, str] = ("", "")
    fits_baseline: bool = True


CASES = [
    Case("18000x47", simulated=(18_000, 47)),
    Case("30000x500", simulated=(30_000, 500)),
    Case("gse5847", 0.5, files=("gse5847/tumor.tsv.gz", "gse5847/stroma.tsv.gz")),
    Case("gse14520", files=("gse14520_paired/tumor.tsv.gz", "gse14520_paired/normal.tsv.gz")),
    Case("180000x47", 0.8, simulated=(180_000, 47), fits_baseline=False),
]


def python(script: Path, *arguments: Argument) -> str:
    done = call(sys.executable, "-B", script, *arguments)
    return done.stdout + done.stderr


def inputs_of(case: Case, work: Path) -> tuple[Path, Path]:
    if case.simulated is None:
        return SHARED / "data" / case.files[0], SHARED / "data" / case.files[1]
    folder = work / case.name
    if not folder.exists():
        genes, samples = case.simulated
        python(SHARED / "reference/make_pair.py", folder, "--genes", genes, "--samples", samples)
    return folder / "tumor.tsv", folder / "stroma.tsv"


def bench_mine(case: Case, work: Path, repeats: int, oracle: bool) -> float:
    """Print the case's row, and return the seconds of its pass over all weights."""
    tumor, stroma = inputs_of(case, work)
    command: list[Argument] = [BINET, "mine", "--tumor", tumor, "--stroma", stroma]
    command += ["--beta", case.beta, "--variance-filter", 0, "--device", "cpu"]
    run = time_binet(command, work / "out", repeats)
    found = work / "out" / "binets.tsv"

    def reference(precision: int) -> float:
        options = ("--beta", case.beta, "--precision", precision)
        log = python(SHARED / "reference/bcm.py", tumor, stroma, work / "reference.tsv", *options)
        return float(log.splitlines()[-1].split()[0])

    baseline, ratio, agreement = "does not fit", "", ""
    if case.fits_baseline:
        seconds = reference(32)
        baseline, ratio = f"{seconds:.1f} s", f"{seconds / run.seconds:.1f}x"
        if oracle:
            reference(64)
        agreement = share_found(found, work / "reference.tsv")
    print_row(
        f"{case.name}, beta {case.beta}",
        f"{len(binets_in(found)):,}",
        f"{run.seconds:.2f} s",
        baseline,
        ratio,
        f"{run.peak_megabytes:.0f} MB",
        agreement,
    )
    return run.stages["correlate"]


def bench_products(case: Case, work: Path, repeats: int, edge_seconds: float) -> None:
    tumor, stroma = inputs_of(case, work)
    command: list[Argument] = [BINET, "correlate", "--tumor", tumor, "--stroma", stroma]
    stored = time_binet([*command, "--device", "cpu"], work / "out", repeats).stages["correlate"]
    (work / "out" / "results.h5").unlink()
    log = python(HERE / "numpy_product.py", tumor, stroma, work / "out" / "results.h5")
    sgemm, dgemm_stored = map(float, log.split())
    print_row(
        case.name,
        *(f"{edge_seconds:.3f} s", f"{sgemm:.3f} s", f"{sgemm / edge_seconds:.1f}x"),
        *(f"{stored:.2f} s", f"{dgemm_stored:.2f} s", f"{dgemm_stored / stored:.1f}x"),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", action="append", choices=[case.name for case in CASES])
    parser.add_argument("--repeats", type=int, default=5, help="runs of binet; the median counts")
    parser.add_argument("--oracle", action="store_true", help="compare BiNets in float64 (17 GB)")
    args = parser.parse_args()
    require_reference_data()
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # they can halve NumPy's speed
        os.environ.pop(name, None)

    cases = [case for case in CASES if not args.case or case.name in args.case]
    print(call(BINET, "doctor").stdout, end="")
    with tempfile.TemporaryDirectory() as folder:
        print_header("Input", "BiNets", "binet", "NumPy", "Ratio", "Peak memory", "BiNets found")
        passes = [bench_mine(case, Path(folder), args.repeats, args.oracle) for case in cases]
        print_header("Input", "Edge pass", "SGEMM", "Ratio", "correlate", "DGEMM + h5py", "Ratio")
        for case, seconds in zip(cases, passes, strict=True):
            if case.simulated and case.fits_baseline:
                bench_products(case, Path(folder), min(args.repeats, 3), seconds)


if __name__ == "__main__":
    main()
