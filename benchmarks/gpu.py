"""Times binet on a GPU beside the CPU and PyTorch, and compares their results.

The exit status is 1 if binet's CPU and GPU tables differ.
"""

import argparse
import filecmp
import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import Argument, Run, call, print_header, print_row, share_found, time_binet

# Genes a side, samples, planted BiNets, their genes a side, and their correlation.
CASES = [(18_000, 47, 40, 60, 0.6), (30_000, 500, 40, 60, 0.6), (60_000, 1000, 80, 60, 0.6)]


def mining_seconds(run: Run) -> float:
    """From the profiles on the host to the BiNets, transfers included, as for PyTorch."""
    return run.stages["upload"] + run.stages["correlate"] + run.stages["grow"]


def torch_cells(data: Path, samples: int, seconds: float, device: str, found: Path) -> list[str]:
    arrays = []
    for side in ("tumor", "stroma"):
        arrays.append(data.parent / f"{side}.npy")
        values = np.loadtxt(data / f"{side}.tsv", skiprows=1, usecols=range(1, samples + 1))
        np.save(arrays[-1], values)
    table = data.parent / "torch.tsv"
    script = Path(__file__).with_name("torch_bcm.py")
    try:
        baseline = float(call(sys.executable, script, *arrays, table, "--device", device).stdout)
    except RuntimeError as error:
        return [f"failed: {str(error).splitlines()[-1][:80]}", "", ""]
    return [f"{baseline:.3f} s", f"{baseline / seconds:.1f}x", share_found(found, table)]


def bench_splits(binet: Path, shrink: int) -> bool:
    """Print the rate of random sets at 25 genes x 300 patients, and return whether both agree."""
    print_header("Input", "Splits", "CPU splits/s", "GPU splits/s", "Same bytes")
    with tempfile.TemporaryDirectory() as folder:
        data, on_cpu, on_gpu = (Path(folder) / name for name in ("data", "cpu", "gpu"))
        call(binet, "simulate", "cohort", "--out", data, "--set-size", 25, "--null-sets", 1)
        draws = 100_000 // shrink**3
        survive: list[Argument] = [binet, "survive", "--sets", data / "sets.gmt"]
        survive += ["--expression", data / "expression.tsv", "--clinical", data / "clinical.tsv"]
        survive += ["--time", "time", "--event", "event", "--random-sets", draws]
        survive += ["--bootstrap", 100 // shrink]
        cpu = time_binet([*survive, "--device", "cpu"], on_cpu, 1)
        gpu = time_binet([*survive, "--device", "cuda"], on_gpu, 3)
        same = filecmp.cmp(on_cpu / "survival.tsv", on_gpu / "survival.tsv", shallow=False)
    rates = (f"{draws / run.stages['random sets']:,.0f}" for run in (cpu, gpu))
    print_row("25 genes x 300 patients", f"{draws:,}", *rates, "yes" if same else "NO")
    return same


def bench_networks(binet: Path, shrink: int) -> bool:
    """Print the times of one large network and of many small ones, and whether both agree."""
    print_header("Input", "CPU boosting", "GPU boosting", "Same bytes")
    all_same = True
    for genes, shuffles in ((10_000 // shrink, 0), (max(40, 1000 // shrink), 200 // shrink)):
        with tempfile.TemporaryDirectory() as folder:
            data, on_cpu, on_gpu = (Path(folder) / name for name in ("data", "cpu", "gpu"))
            simulate: list[Argument] = [binet, "simulate", "network", "--genes", genes]
            call(*simulate, "--hubs", 2 if shuffles else 0, "--differential", 1, "--out", data)
            command: list[Argument] = [binet, "netsam" if shuffles else "network"]
            command += ["--expression", data / "expression.tsv"]
            if shuffles:
                command += ["--clinical", data / "clinical.tsv", "--case", "case=1"]
                command += ["--permutations", shuffles]
            cpu = time_binet([*command, "--device", "cpu"], on_cpu, 1)
            gpu = time_binet([*command, "--device", "cuda"], on_gpu, 1)
            same = filecmp.cmp(on_cpu / "results.h5", on_gpu / "results.h5", shallow=False)
        all_same &= same
        times = (
            f"{run.stages['permutations' if shuffles else 'boost']:.2f} s" for run in (cpu, gpu)
        )
        print_row(f"{2 * shuffles or 1} x {genes:,} genes", *times, "yes" if same else "NO")
    return all_same


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binet", type=Path)
    parser.add_argument("--shrink", type=int, default=1, help="divide the genes by this")
    parser.add_argument("--torch-device", default="cuda")
    args = parser.parse_args()

    print_header(
        *("Input", "CPU process", "GPU process", "Same bytes", "CPU mining", "GPU mining"),
        *("PyTorch mining", "Ratio", "Its BiNets found"),
    )
    all_same = True
    for genes, samples, binets, size, correlation in CASES:
        with tempfile.TemporaryDirectory() as folder:
            data, on_cpu, on_gpu = (Path(folder) / name for name in ("data", "cpu", "gpu"))
            call(
                *(args.binet, "simulate", "pair", "--out", data, "--samples", samples),
                *("--genes", genes // args.shrink, "--binets", max(1, binets // args.shrink)),
                *("--binet-size", size, "--correlation", correlation),
            )
            mine: list[Argument] = [args.binet, "mine", "--variance-filter", 0]
            mine += ["--tumor", data / "tumor.tsv", "--stroma", data / "stroma.tsv"]
            cpu = time_binet([*mine, "--device", "cpu"], on_cpu, 1)
            gpu = time_binet([*mine, "--device", "cuda"], on_gpu, 3)
            found = on_gpu / "binets.tsv"
            same = filecmp.cmp(on_cpu / "binets.tsv", found, shallow=False)
            all_same &= same
            print_row(
                f"{genes // args.shrink:,} x {samples}",
                *(f"{cpu.seconds:.2f} s", f"{gpu.seconds:.2f} s", "yes" if same else "NO"),
                *(f"{mining_seconds(cpu):.3f} s", f"{mining_seconds(gpu):.3f} s"),
                *torch_cells(data, samples, mining_seconds(gpu), args.torch_device, found),
            )
    all_same &= bench_splits(args.binet, args.shrink)
    all_same &= bench_networks(args.binet, args.shrink)
    return 0 if all_same else 1


if __name__ == "__main__":
    sys.exit(main())
