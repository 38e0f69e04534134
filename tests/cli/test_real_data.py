"""Public cohorts, against the expected results and the reference implementation."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest


def cohort(shared, name):
    folder = shared / "data" / name
    other = "normal" if name.endswith("paired") else "stroma"
    return [folder / "tumor.tsv.gz", folder / f"{other}.tsv.gz"]


def test_gse5847_gives_the_expected_binets(binet, shared):
    result = binet.mine(cohort(shared, "gse5847"))
    found = result.table()
    expected = pd.read_csv(shared / "expected/gse5847_binets.tsv", sep="\t")
    assert len(found) == 2348
    assert found[["tumor", "stroma"]].equals(expected[["tumor", "stroma"]])
    weights = ["seed_weight", "density"]
    np.testing.assert_allclose(found[weights], expected[weights], atol=1e-6, rtol=0)
    kept = found[found.distinct_genes >= 10]
    assert (len(kept), (kept.top_sample_share > 0.5).sum()) == (1378, 151)
    assert "151 kept BiNets" in result.stdout


@pytest.mark.parametrize(
    "options",
    [["--threads", 1], ["--simd", "portable"], ["--memory", "8M"], ["--device", "cuda:2"]],
)
def test_gse5847_is_the_same_everywhere(binet, shared, options):
    pair = cohort(shared, "gse5847")
    other = binet.mine(pair, *options, program="binet-emulated")
    assert other.content() == binet.mine(pair).content()


def test_other_parameters_match_the_reference(binet, shared):
    pair = cohort(shared, "tcga_brca_paired")
    options = ["--beta", "0.45", "-C", "100", "--tau", "1"]
    oracle = binet.folder / "oracle.tsv"
    subprocess.run(
        [sys.executable, "-B", shared / "reference/bcm.py", *pair, oracle, *options], check=True
    )
    found, expected = (
        set(zip(table.tumor, table.stroma, strict=True))
        for table in (binet.mine(pair, *options).table(), pd.read_csv(oracle, sep="\t"))
    )
    assert len(expected) > 500
    assert len(found & expected) >= 0.995 * len(found | expected)


def test_a_germline_gene_is_named_with_a_threshold_that_works(binet, shared):
    pair = cohort(shared, "tcga_brca_paired")
    summary = binet.mine(pair).stdout
    assert "GSTM1 tracks itself" in summary
    hint = re.search(r"Try --min-weight ([\d.]+)", summary)[1]
    assert binet.mine(pair, "--min-weight", hint).record()["summary"]["kept"] > 0


def test_nine_samples_are_refused_as_chance(binet, shared):
    message = binet.mine(cohort(shared, "gse14548"), status=2).stderr
    assert "chance alone gives" in message
    assert "--beta" in message


def test_gse3143_matches_biopython_and_r(binet, shared):
    data, known = shared / "data/gse3143", shared / "expected"
    result = binet.output(
        *["survive", "--sets", known / "gse3143_sets.gmt", "--write-groups"],
        *["--expression", data / "expr.tsv.gz", "--clinical", data / "clinical.tsv"],
        *["--time", "os_months", "--event", "os_event", "--random-sets", 0, "--bootstrap", 0],
    )
    found = result.table("survival").set_index("set")
    expected = pd.read_csv(known / "gse3143_survival.tsv", sep="\t", index_col=0)
    assert (found.cost / expected.cost).mean() < 1.001

    groups = pd.read_csv(known / "gse3143_groups.tsv", sep="\t", index_col=0)
    same = (result.table("groups").set_index("set")[groups.columns] == groups).all(axis=1)
    assert same.sum() > 20
    columns = expected.columns.drop("q")
    np.testing.assert_allclose(found.loc[same, columns], expected.loc[same, columns], rtol=1e-6)
