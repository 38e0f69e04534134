"""Times a survival screen on one one-thread rank and on two, with mpirun's start included."""

import argparse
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    require_reference_data()
    pair, cohort = SHARED / "data" / "gse5847", SHARED / "data" / "scanb400"
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        call(
            BINET,
            "mine",
            "--tumor",
            pair / "tumor.tsv.gz",
            "--stroma",
            pair / "stroma.tsv.gz",
            "--variance-filter",
            0,
            "--out",
            work / "mine",
        )
        screen: list[Argument] = [
            *(BINET, "survive", "--sets", work / "mine", "--threads", 1, "--bootstrap", 50),
            *("--expression", cohort / "expr.tsv.gz", "--clinical", cohort / "clinical.tsv"),
            *("--time", "overall_survival_days", "--event", "overall_survival_event"),
        ]
        launcher: list[Argument] = ["mpirun", "--allow-run-as-root", "--use-hwthread-cpus", "-n", 2]
        jobs = {
            "One process, one thread": screen,
            "Two ranks, one thread each": [*launcher, *screen],
        }
        print_header("Job", "Splits", "Time", "Splits a second", "Speed-up")
        runs = []
        for name, job in jobs.items():
            run = time_binet(job, work / name, arguments.repeats)
            runs.append(run)
            print_row(
                name,
                f"{run.splits:,}",
                f"{run.seconds:.1f} s",
                f"{run.splits / run.seconds:,.0f}",
                f"{runs[0].seconds / run.seconds:.2f}x",
            )
        if len({(work / name / "survival.tsv").read_bytes() for name in jobs}) > 1:
            sys.exit("the ranks gave another table")


if __name__ == "__main__":
    main()
