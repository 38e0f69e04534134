"""Times boosted networks on the CPU beside R's mboost, on the same cores.

binet is timed as a whole process: reading, the network, its scores and writing. mboost is timed on
its calls of glmboost alone, for a sample of the targets, in one process for each core.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import pandas as pd
from measure import (
    BINET,
    HERE,
    SHARED,
    Argument,
    call,
    print_header,
    print_row,
    require_reference_data,
    time_binet,
)

CORES = len(os.sched_getaffinity(0))
TCGA = SHARED / "data" / "tcga_brca_paired"
AS_MBOOST: list[Argument] = ["--prior", "off", "--stop", "fixed", "--score", "coefficients"]


def mboost_seconds(rscript: str, matrix: Path, genes: int, cores: int) -> float | None:
    """Return the time for all targets, from about 3 seconds' worth of them on each core."""
    targets = min(genes // cores, max(4, 100_000 // genes))
    single = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    try:
        workers = [
            subprocess.Popen(
                [rscript, HERE / "mboost.R", matrix, str(core * targets + 1), str(targets)],
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
                env=single,
            )
            for core in range(cores)
        ]
        seconds = [float(output) for output in [worker.communicate()[0] for worker in workers]]
    except (FileNotFoundError, ValueError):
        return None
    return sum(seconds) / cores * genes / (targets * cores)


def against_mboost(work: Path, rscript: str) -> None:
    print_header("Input", "Cores", "mboost", "binet", "Ratio", "mboost's model only", "Ratio")
    data = SHARED / "data"
    for name, source, genes, all_cores in [
        ("DREAM4", data / "dream4" / "net2_expr.tsv.gz", 100, [1]),
        ("TCGA", TCGA / "tumor.tsv.gz", 1000, sorted({1, CORES})),
        ("GSE3143", data / "gse3143" / "expr.tsv.gz", 3000, [CORES]),
    ]:
        frame = pd.read_csv(source, sep="\t", index_col=0)
        frame = frame[~frame.index.duplicated()].head(genes)
        matrix = work / "matrix.tsv"
        frame.to_csv(matrix, sep="\t")
        for cores in all_cores:
            peer = mboost_seconds(rscript, matrix, genes, cores)
            command: list[Argument] = [BINET, "network", "--expression", matrix]
            command += ["--device", "cpu", "--threads", cores]
            cells = []
            for options in ([], AS_MBOOST):
                seconds = time_binet([*command, *options], work / "out", 7).seconds
                cells += [f"{1000 * seconds:.0f} ms", f"{peer / seconds:.0f}x" if peer else ""]
            shown = f"{peer:.1f} s" if peer else "not installed"
            print_row(f"{name}, {genes:,} x {frame.shape[1]}", str(cores), shown, *cells)


def scaling(work: Path) -> None:
    print_header("Genes x 113 samples", "Seconds", "Nanoseconds / genes^2", "Peak memory")
    for genes in (1000, 2000, 4000, 8000, 15_000):
        data = work / f"simulated{genes}"
        call(BINET, "simulate", "network", "--genes", genes, "--samples", 113, "--out", data)
        command: list[Argument] = [BINET, "network", "--expression", data / "expression.tsv"]
        run = time_binet([*command, "--device", "cpu"], work / "out", 3 if genes < 5000 else 1)
        per_pair = 1e9 * run.seconds / genes**2
        print_row(
            f"{genes:,}", f"{run.seconds:.2f}", f"{per_pair:.0f}", f"{run.peak_megabytes:,.0f} MB"
        )


def studies(work: Path) -> None:
    print_header("netsam, 200 permutations", "Networks", "Seconds")
    tumors: list[Argument] = ["--case-expression", TCGA / "tumor.tsv.gz"]
    cases: list[tuple[str, int, list[Argument]]] = [
        ("NKI and GSE2034, 300 genes each", 804, ["--config", SHARED / "design" / "breast.toml"]),
        (
            "TCGA tumor against normal, 1,062 genes",
            402,
            [*tumors, "--control-expression", TCGA / "normal.tsv.gz"],
        ),
    ]
    for name, networks, options in cases:
        run = time_binet([BINET, "netsam", *options, "--device", "cpu"], work / "out", 1)
        print_row(name, str(networks), f"{run.seconds:.1f}")


def main() -> None:
    parts = ["mboost", "scaling", "studies"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--rscript", default="Rscript", help="one that has the package mboost")
    args = parser.parse_args()
    require_reference_data()
    with tempfile.TemporaryDirectory() as folder:
        if "mboost" in args.parts:
            against_mboost(Path(folder), args.rscript)
        if "scaling" in args.parts:
            scaling(Path(folder))
        if "studies" in args.parts:
            studies(Path(folder))


if __name__ == "__main__":
    main()
