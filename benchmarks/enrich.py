"""Times `binet enrich` on GSE5847's BiNets and GO's processes, beside enrich.R.

R needs the Matrix package, and is timed without its start.
"""

import argparse
import gzip
import sys
import tempfile
from pathlib import Path

from measure import (
    BINET,
    HERE,
    SHARED,
    call,
    print_header,
    print_row,
    require_reference_data,
    time_binet,
)


def rows_in(table: Path) -> int:
    return table.read_bytes().count(b"\n") - 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--betas", type=float, nargs="+", default=[0.7, 0.6])
    arguments = parser.parse_args()
    require_reference_data()
    library = SHARED / "data" / "genesets" / "go_bp.gmt"
    sides = [SHARED / "data" / "gse5847" / f"{side}.tsv.gz" for side in ("tumor", "stroma")]
    print_header("BiNets", "Rows", "Step", "binet", "R", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        universes = [work / "tumor.txt", work / "stroma.txt"]
        for side, universe in zip(sides, universes, strict=True):
            lines = gzip.decompress(side.read_bytes()).decode().splitlines()[1:]
            universe.write_text("".join(line.split("\t", 1)[0] + "\n" for line in lines))
        for beta in arguments.betas:
            mined = work / f"mine{beta}"
            call(
                *(BINET, "mine", "--tumor", sides[0], "--stroma", sides[1]),
                *("--variance-filter", 0, "--beta", beta, "--out", mined),
            )
            command = [BINET, "enrich", "--sets", mined, "--library", library]
            run = time_binet([str(word) for word in command], work / "enriched", 5)
            inputs = (mined / "binets.tsv", library, *universes)
            printed = call("Rscript", HERE / "enrich.R", *inputs, work / "r.tsv").stdout
            rows = rows_in(work / "enriched" / "enrichment.tsv")
            if abs(rows - rows_in(work / "r.tsv")) > rows / 1000:
                sys.exit(f"binet has {rows} rows, and R {rows_in(work / 'r.tsv')}")
            steps = {"The tests": run.stages["enrich"], "Files to files": run.seconds}
            for (step, seconds), peer in zip(
                steps.items(), map(float, printed.split()), strict=True
            ):
                print_row(
                    *(f"{rows_in(mined / 'binets.gmt') + 1:,}", f"{rows:,}", step),
                    *(f"{seconds:.3f} s", f"{peer:.2f} s", f"{peer / seconds:.0f}x"),
                )


if __name__ == "__main__":
    main()
