"""Redoes Figure 2 of the netSAM paper on simulated, SynTReN and DREAM4 data.

Prints AUPR and AUROC, as mean and standard deviation over replicates, and AUROC against added
noise. Writes the mean curves to figure2.tsv and, if matplotlib is installed, to figure2.svg.
Genes get random names in each replicate, so that no tie favours a regulator.
"""

import argparse
import importlib
import importlib.util
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pandas as pd
from measure import BINET, SHARED, call, print_header, print_row, require_reference_data

METHODS = {
    "boosting": [],
    "boosting, coefficients": ["--score", "coefficients"],
    "lasso": ["--learner", "lasso"],
    "t-test": ["--learner", "correlation"],
}
SIGNAL_TO_NOISE = [0.5, 1, 2, 4, 8]  # of variances
GRID = np.linspace(0.005, 1, 200)
PANELS = {
    "ROC": ("false positive rate", "true positive rate"),
    "FDR": ("true positive rate", "false discovery rate"),
    "PPV": ("recall", "precision"),
    "noise": ("signal to added noise", "AUROC"),
}
Values = npt.NDArray[np.float64]
Point = tuple[str, str, str, float, float]


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t")


def replicates(data: str, work: Path) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Yield each matrix, with its genes in the first column, and its true edges."""
    if data == "simulated":
        for seed in range(101, 111):
            call(BINET, "simulate", "network", "--seed", seed, "--out", work / "data", "--force")
            yield read(work / "data" / "expression.tsv"), read(work / "data" / "truth.tsv")
        return
    require_reference_data()
    if data == "SynTReN":
        frame = read(SHARED / "data/syntren300/expr.tsv.gz")
        for first in range(1, frame.shape[1], 100):
            columns = [0, *range(first, first + 100)]
            yield frame.iloc[:, columns], read(SHARED / "data/syntren300/gold.tsv")
    else:
        for matrix in sorted(SHARED.glob("data/dream4/net*_expr.tsv.gz")):
            yield (
                read(matrix),
                read(matrix.with_name(matrix.name.replace("expr.tsv.gz", "gold.tsv"))),
            )


def forest_importances(values: Values, target: int) -> Values:
    ensemble = importlib.import_module("sklearn.ensemble")
    forest = ensemble.RandomForestRegressor(200, max_features="sqrt", random_state=target)
    forest.fit(np.delete(values, target, axis=0).T, values[target])
    importances: Values = np.insert(forest.feature_importances_, target, 0)
    return importances


def genie3(frame: pd.DataFrame, edges: Path) -> None:
    """GENIE3's method, with the importances of both directions added."""
    with ProcessPoolExecutor() as pool:
        rows = pool.map(partial(forest_importances, frame.to_numpy()), range(len(frame)))
        weights = np.array(list(rows))
    a, b = np.triu_indices(len(frame), 1)
    table = {"a": frame.index[a], "b": frame.index[b], "weight": weights[a, b] + weights[b, a]}
    pd.DataFrame(table).to_csv(edges, sep="\t", index=False)


def accuracy(method: str, frame: pd.DataFrame, work: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the metrics and the curves."""
    edges = work / "edges.tsv"
    if method in METHODS:
        frame.to_csv(work / "matrix.tsv", sep="\t", float_format="%.7g")
        edges = work / "network"
        inputs = ["--expression", str(work / "matrix.tsv"), "--scale", "log2", "--all-pairs"]
        call(BINET, "network", *inputs, *METHODS[method], "--out", edges, "--force")
    else:
        genie3(frame, edges)
    out = work / "accuracy"
    call(
        BINET, "evaluate", "--edges", edges, "--truth", work / "truth.tsv", "--out", out, "--force"
    )
    return read(out / "metrics.tsv"), read(out / "curves.tsv")


def measure_replicate(
    data: str, frame: pd.DataFrame, forests: bool, random: np.random.Generator, work: Path
) -> Iterator[Point]:
    for method in [*METHODS, *["GENIE3"] * forests]:
        metrics, curve = accuracy(method, frame, work)
        yield data, method, "AUPR", 0, metrics.aupr[0]
        yield data, method, "AUROC", 0, metrics.auroc[0]
        precision = curve.ppv.to_numpy()[np.searchsorted(curve.tpr, GRID - 1e-9)]
        roc = np.interp(GRID, curve.fpr, curve.tpr)
        for panel, values in (("ROC", roc), ("FDR", 1 - precision), ("PPV", precision)):
            yield from ((data, method, panel, x, y) for x, y in zip(GRID, values, strict=True))
    for ratio in SIGNAL_TO_NOISE:
        noise = random.normal(size=frame.shape) * frame.std(axis=1).to_numpy()[:, None]
        for method in METHODS:
            metrics, _ = accuracy(method, frame + noise / np.sqrt(ratio), work)
            yield data, method, "noise", ratio, metrics.auroc[0]


def measure_data(data: str, forests: int, most: int | None) -> list[Point]:
    random = np.random.default_rng(1)
    points: list[Point] = []
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for number, (table, truth) in enumerate(list(replicates(data, work))[:most]):
            frame = table.set_index(table.columns[0])
            numbers = random.permutation(len(frame))
            names = {gene: f"g{i}" for gene, i in zip(frame.index, numbers, strict=True)}
            truth.iloc[:, :2].replace(names).to_csv(work / "truth.tsv", sep="\t", index=False)
            points += measure_replicate(data, frame.rename(names), number < forests, random, work)
    return points


def print_tables(curves: pd.DataFrame) -> None:
    titles = [f"AUROC, SNR {ratio}" for ratio in SIGNAL_TO_NOISE]
    print_header("Data", "Method", "Replicates", "AUPR", "AUROC", *titles)
    for (data, method), rows in curves.groupby(["data", "method"], sort=False):
        rows = rows[rows.panel.isin(["AUPR", "AUROC", "noise"])]
        cells = [f"{m:.3f} ± {s:.3f}" for m, s in zip(rows["mean"], rows["std"], strict=True)]
        cells += [""] * (2 + len(titles) - len(cells))
        print_row(str(data), str(method), str(rows["count"].iloc[0]), *cells)


def draw(curves: pd.DataFrame, path: Path) -> None:
    sets = list(curves.data.unique())
    figure = importlib.import_module("matplotlib.figure").Figure((14, 3.2 * len(sets)))
    figure.set_layout_engine("constrained")
    grid = figure.subplots(len(sets), len(PANELS), squeeze=False)
    for data, row in zip(sets, grid, strict=True):
        for (panel, (x_label, y_label)), axes in zip(PANELS.items(), row, strict=True):
            shown = curves[(curves.data == data) & (curves.panel == panel)]
            for method, line in shown.groupby("method", sort=False):
                axes.plot(line.x, line["mean"], label=method)
                band = line["mean"] - line["std"], line["mean"] + line["std"]
                axes.fill_between(line.x, *band, alpha=0.15)
            axes.set(title=f"{data}: {panel}", xlabel=x_label, ylabel=y_label)
        row[0].legend()
        row[-1].set_xscale("log", base=2)
    figure.savefig(path)


def main() -> None:
    sets = ["simulated", "SynTReN", "DREAM4"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", nargs="+", choices=sets, default=sets)
    parser.add_argument("--replicates", type=int, help="at most so many of each")
    parser.add_argument(
        "--genie3", type=int, default=0, help="replicates for GENIE3: slow, and needs scikit-learn"
    )
    parser.add_argument("--out", type=Path, default=BINET.parent / "figure2")
    args = parser.parse_args()

    points = [p for data in args.data for p in measure_data(data, args.genie3, args.replicates)]
    keys = ["data", "method", "panel", "x"]
    groups = pd.DataFrame(points, columns=[*keys, "y"]).groupby(keys, sort=False)
    curves = groups.y.agg(["mean", "std", "count"]).reset_index()
    print_tables(curves)
    args.out.mkdir(parents=True, exist_ok=True)
    curves.to_csv(args.out / "figure2.tsv", sep="\t", index=False, float_format="%.6g")
    if importlib.util.find_spec("matplotlib"):
        draw(curves, args.out / "figure2.svg")
    print(f"\nWrote {args.out}")


if __name__ == "__main__":
    main()
