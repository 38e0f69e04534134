"""Times binet's survival screen on the CPU beside Biopython's kcluster, on the same cores.

binet is timed as a whole process: reading, splitting, every statistic, and writing. Biopython is
timed on its splits alone (medians, city block, 100 passes), in one process for each core, on a
sample of the same sets.
"""

import argparse
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pandas as pd
from Bio.Cluster import kcluster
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

CORES = len(os.sched_getaffinity(0))
ONLY_SPLITS: list[Argument] = ["--random-sets", 0, "--bootstrap", 0]


@dataclass(frozen=True)
class Cohort:
    name: str
    expression: Path
    clinical: Path
    time: str
    event: str

    def values(self) -> pd.DataFrame:
        table = pd.read_csv(self.expression, sep="\t", index_col=0)
        return table[~table.index.duplicated()]


def public_cohort(name: str, time_column: str, event_column: str) -> Cohort:
    folder = SHARED / "data" / name
    return Cohort(name, folder / "expr.tsv.gz", folder / "clinical.tsv", time_column, event_column)


def simulated_cohort(work: Path, patients: int) -> Cohort:
    """Three subtypes, each raising a quarter of the genes."""
    folder = work / f"simulated{patients}"
    call(
        *(BINET, "simulate", "cohort", "--out", folder, "--samples", patients, "--genes", 1000),
        *("--set-size", 250, "--null-sets", 1, "--shift", 1),
    )
    return Cohort("simulated", folder / "expression.tsv", folder / "clinical.tsv", "time", "event")


def split_seconds(points: npt.NDArray[np.float64]) -> float:
    start = time.perf_counter()
    kcluster(points, nclusters=2, npass=100, method="m", dist="b")
    return time.perf_counter() - start


def biopython_rate(values: pd.DataFrame, sets: list[list[str]], resample: bool = False) -> float:
    random = np.random.default_rng(1)
    problems = []
    for genes in sets:
        points = np.ascontiguousarray(values.loc[values.index.intersection(genes)].T, np.float64)
        problems.append(random.choice(points, len(points)) if resample else points)
    with ProcessPoolExecutor(CORES) as pool:
        return CORES * len(problems) / sum(pool.map(split_seconds, problems))


def bench(label: str, cohort: Cohort, sets: Path, options: list[Argument], baseline: float) -> None:
    command: list[Argument] = [BINET, "survive", "--sets", sets, "--device", "cpu", *options]
    command += ["--expression", cohort.expression, "--clinical", cohort.clinical]
    command += ["--time", cohort.time, "--event", cohort.event]
    run = time_binet(command, sets.parent / "out", 3)
    rate = run.splits / run.seconds
    print_row(
        label,
        f"{run.splits:,}",
        f"{run.seconds:.2f} s",
        f"{rate:,.0f}",
        f"{baseline:.3g}",
        f"{rate / baseline:.0f}x",
    )


def save_sets(sets: list[list[str]], work: Path) -> Path:
    lines = ("\t".join([f"set{i}", "na", *genes]) + "\n" for i, genes in enumerate(sets))
    (work / "sets.gmt").write_text("".join(lines))
    return work / "sets.gmt"


def drawn_sets(values: pd.DataFrame, size: int, count: int) -> list[list[str]]:
    random = np.random.default_rng(size)
    return [list(random.choice(values.index, size, replace=False)) for _ in range(count)]


def bench_sizes(cohort: Cohort, sizes: list[int], work: Path) -> None:
    values = cohort.values()
    patients = len(values.columns)
    for size in sizes:
        sets = drawn_sets(values, size, max(100, 40_000_000 // (size * patients)))
        sample = sets[: CORES * max(1, 150_000 // (size * patients))]
        label = f"{size} genes x {patients:,} ({cohort.name})"
        bench(label, cohort, save_sets(sets, work), ONLY_SPLITS, biopython_rate(values, sample))


def bench_paths(cohort: Cohort, work: Path) -> None:
    values = cohort.values()
    pair = [SHARED / "data/gse5847" / name for name in ("tumor.tsv.gz", "stroma.tsv.gz")]
    mined = work / "mined"
    call(
        BINET,
        "mine",
        "--tumor",
        pair[0],
        "--stroma",
        pair[1],
        "--variance-filter",
        0,
        "--out",
        mined,
    )
    binets = [line.split("\t")[2:] for line in (mined / "binets.gmt").read_text().splitlines()]
    baseline = biopython_rate(values, binets[::15])
    bench(f"GSE5847's BiNets ({cohort.name})", cohort, mined, ONLY_SPLITS, baseline)

    sets = drawn_sets(values, 25, 40)
    label = f"25 genes x {len(values.columns)}"
    options: list[Argument] = ["--random-sets", 4000, "--bootstrap", 0]
    bench(
        f"Random sets, {label}",
        cohort,
        save_sets(sets, work),
        options,
        biopython_rate(values, sets),
    )
    options = ["--random-sets", 0, "--alpha", 1]
    baseline = biopython_rate(values, sets, resample=True)
    bench(f"Bootstrap, {label}", cohort, save_sets(sets, work), options, baseline)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[10, 25, 100, 500])
    args = parser.parse_args()
    require_reference_data()
    scanb = public_cohort("scanb400", "overall_survival_days", "overall_survival_event")
    gse3143 = public_cohort("gse3143", "os_months", "os_event")

    print_header("Sets", "Splits", "binet", "binet, splits/s", "Biopython, splits/s", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        bench_paths(scanb, work)
        for cohort in (gse3143, scanb, simulated_cohort(work, 4000)):
            bench_sizes(cohort, args.sizes, work)


if __name__ == "__main__":
    main()
