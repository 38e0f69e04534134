import h5py
import numpy as np
import pandas as pd
import pytest
from studies import rewrite

GRID = ["-C", "100,25", "--tau", "0:2:2", "--beta", "0.6:0.8:0.1"]


def export(binet, swept, cell):
    return binet.output(
        "export", "--from", swept, "-C", cell.C, "--tau", cell.tau, "--beta", cell.beta
    )


@pytest.mark.parametrize("shuffles", [0, 3])
def test_every_cell_equals_a_separate_mine(binet, pair, shuffles):
    swept = binet.result("sweep", pair, *GRID, "--shuffles", shuffles)
    assert (
        binet.result("sweep", pair, *GRID, "--shuffles", shuffles, "--threads", 1).content()
        == swept.content()
    )
    cells = swept.table("sweep")
    assert list(cells.beta) == [0.6, 0.7, 0.8] * 4
    for cell in cells.itertuples():
        options = ["-C", cell.C, "--tau", cell.tau, "--beta", cell.beta, "--shuffles", shuffles]
        alone = binet.result("mine", pair, *options)
        exported = export(binet, swept.folder, cell)
        assert exported.content() == alone.content()
        assert exported.record()["summary"] == alone.record()["summary"]
        kept = alone.table().query("distinct_genes >= 10")
        assert (cell.binets, cell.kept) == (len(alone.table()), len(kept))
        assert cell.median_size == kept.distinct_genes.median()
        assert cell.median_density == pytest.approx(kept.density.median())
        assert cell.genes_covered == len(set(",".join([*kept.tumor, *kept.stroma]).split(",")))
    binet.output("merge", "--from", exported.folder)
    refused = binet.run(
        "export", "--from", swept.folder, "-C", 25, "--tau", 0, "--out", "x", status=2
    )
    assert "--beta must be one of the sweep's values: 0.6, 0.7, 0.8" in refused.stderr


def test_bounds_are_the_theorems(binet, pair):
    cells = binet.result("sweep", pair, "-C", "9,36,100,10000", "--tau", "0,1,2").table("sweep")
    cells = cells.set_index(["C", "tau"])
    assert list(cells.bound[[(100, 1), (10000, 0), (36, 2)]]) == pytest.approx(
        [0.6394, 0.9611, 0.4475], abs=5e-5
    )
    assert np.isnan(cells.bound[9, 1]) and cells.exact_bound[36, 2] == pytest.approx(
        0.5153, abs=1e-4
    )


@pytest.mark.parametrize("grid", ["0.9:0.6:0.1", "0.6:0.9", "0.6:0.9:0", "0.6,x", "0.5:1.5:0.5"])
def test_a_bad_grid_is_refused(binet, pair, grid):
    done = binet.run(
        "sweep", "--tumor", pair[0], "--stroma", pair[1], "--beta", grid, "--out", "x", status=2
    )
    assert "--beta is" in done.stderr


def test_a_study_sweeps_its_own_pair_and_cohorts(binet, study):
    rewrite(study, "[merge]", '[sweep]\nC = [36, 64]\nbeta = "0.6:0.7:0.1"\n\n[merge]')
    whole = binet.output("run", study)
    cell = next(whole.table("sweep/sweep").query("C == 36 and beta == 0.7").itertuples())
    assert (export(binet, whole.folder, cell).folder / "binets.tsv").read_bytes() == (
        whole.folder / "mine/binets.tsv"
    ).read_bytes()
    tests = whole.table("survive/survival").query("set != 'known'")
    assert cell.significant == tests.set[tests.p < 0.05].nunique() > 0

    cohort = [
        "--expression",
        "cohort.tsv",
        "--clinical",
        "clinical.tsv",
        "--time",
        "months",
        "--event",
        "died",
    ]
    pair = ["tumor.tsv", "stroma.tsv"]
    tests = binet.output("survive", "--sets", whole.folder / "mine", *cohort).table("survival")
    alone = binet.result("sweep", pair, "--variance-filter", 0, *cohort).table("sweep")
    assert (alone.significant[0], alone.significant_q[0]) == (
        (tests.p < 0.05).sum(),
        (tests.q < 0.05).sum(),
    )


def test_fdr_follows_from_the_shuffled_seeds(binet, pair):
    options = ["--beta", 0.5, "--min-genes", 4, "--shuffles", 4]
    mined = binet.result("mine", pair, *options)
    with h5py.File(binet.result("sweep", pair, *options).folder / "results.h5") as store:
        null = store["rule/1/shuffled_weights"][:]
    with h5py.File(mined.folder / "results.h5") as store:
        weights = store["binets/seed_weight"][:]
    binets = mined.table()
    kept = binets.distinct_genes >= 4
    rates = [(null >= w).sum() / 4 / (weights[kept] >= w).sum() for w in weights[kept]]
    assert binets.fdr[~kept].isna().all() and binets.fdr.max() > 0.05 > binets.fdr.min()
    np.testing.assert_allclose(binets.fdr[kept], [min(1, *rates[i:]) for i in range(len(rates))])

    lowest = mined.record()["summary"]["beta_fdr5"]
    assert f"under 5% from beta {lowest}" in mined.stdout
    for beta, holds in [(lowest, True), (round(lowest - 0.001, 3), False)]:
        again = binet.result("mine", pair, *options, "--beta", beta)
        assert (again.table("shuffles").fdr[0] <= 0.05) == holds


def test_shuffles_of_gse5847(binet, shared):
    sides = [shared / "data" / "gse5847" / f"{side}.tsv.gz" for side in ("tumor", "stroma")]
    counts = binet.mine(sides, "--shuffles", 20).table("shuffles")
    assert counts.observed[0] == 1378 and 45 < counts.shuffled[0] < 135

    stroma = pd.read_csv(sides[1], sep="\t", index_col=0)
    stroma.columns = np.random.default_rng(1).permutation(stroma.columns)
    binets = binet.mine([sides[0], *binet.save([stroma])], "--shuffles", 20).table()
    assert binets.fdr.count() > 50 and (binets.fdr <= 0.05).sum() <= 0.02 * binets.fdr.count()
