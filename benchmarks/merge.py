"""Times `binet merge` beside the NumPy baseline, and as the number of BiNets grows.

binet is timed as a whole process. The baseline is timed without its imports.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from measure import (
    BINET,
    SHARED,
    call,
    print_header,
    print_row,
    require_reference_data,
    time_binet,
)

TIMED = (
    "import sys, time; sys.path.insert(0, sys.argv.pop(1)); import merge; "
    "start = time.perf_counter(); merge.main(); print(time.perf_counter() - start)"
)


def members(table: Path) -> list[str]:
    return [line.split("\t")[2] for line in table.read_text().splitlines()[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--betas", type=float, nargs="+", default=[0.7, 0.65, 0.6, 0.55])
    parser.add_argument("--no-baseline", action="store_true")
    arguments = parser.parse_args()
    require_reference_data()
    tumor, stroma = (SHARED / "data" / "gse5847" / f"{side}.tsv.gz" for side in ("tumor", "stroma"))
    print_header("beta", "BiNets", "binet", "ns a pair", "Peak memory", "NumPy", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for beta in arguments.betas:
            mined = work / f"mine{beta}"
            call(
                *(BINET, "mine", "--tumor", tumor, "--stroma", stroma, "--variance-filter", 0),
                *("--beta", beta, "--out", mined),
            )
            binets = len((mined / "binets.gmt").read_text().splitlines())
            repeats = 9 if binets < 5000 else 3
            run = time_binet([BINET, "merge", "--from", mined], work / "merged", repeats)
            baseline = ["", ""]
            if binets < 2000 and not arguments.no_baseline:
                command = (sys.executable, "-B", "-c", TIMED, SHARED / "reference", tumor, stroma)
                seconds = float(call(*command, mined / "binets.tsv", work / "macro.tsv").stdout)
                if members(work / "macro.tsv") != members(work / "merged" / "macro.tsv"):
                    sys.exit("binet and the baseline found other networks")
                baseline = [f"{seconds:.1f} s", f"{seconds / run.seconds:.0f}x"]
            per_pair = 1e9 * run.seconds / (binets * (binets - 1) / 2)
            print_row(
                *(str(beta), f"{binets:,}", f"{run.seconds:.3f} s", f"{per_pair:.0f}"),
                *(f"{run.peak_megabytes:.0f} MB", *baseline),
            )


if __name__ == "__main__":
    main()
