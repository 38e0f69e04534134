"""Merging and enrichment, against the results of NumPy and of R."""

import subprocess

import numpy as np
import pandas as pd
import pytest


def test_macro_networks_and_their_terms(binet, shared):
    data = shared / "data"
    mined = binet.mine([data / "gse5847" / f"{side}.tsv.gz" for side in ("tumor", "stroma")])
    merged = binet.output("merge", "--from", mined.folder)
    assert (
        binet.output("merge", "--from", mined.folder, "--threads", 1).content() == merged.content()
    )
    macros = merged.table("macro")
    expected = pd.read_csv(shared / "expected" / "gse5847_macro.tsv", sep="\t")
    assert len(macros) == 9
    np.testing.assert_allclose(macros.density, expected.density, atol=1e-6)
    for name in ("binets", "tumor", "stroma"):
        assert list(macros[name].str.split(",").map(set)) == list(
            expected[name].str.split(",").map(set)
        )

    library = data / "genesets" / "h.all.v7.0.symbols.gmt"
    enriched = binet.output("enrich", "--sets", merged.folder, "--library", library, "--max-q", 1)
    found = enriched.table("enrichment").query("side == 'tumor'")
    found = found.assign(macro=found.set.str[5:].astype(int)).set_index(["macro", "term"])
    expected = pd.read_csv(
        shared / "expected" / "gse5847_macro_tumor_hallmark.tsv", sep="\t", index_col=[0, 1]
    )
    assert len(found) == len(expected)
    np.testing.assert_allclose(found.loc[expected.index, expected.columns], expected, rtol=1e-6)


def test_tails_beyond_a_double_equal_rs(binet):
    genes = [f"G{i}" for i in range(20000)]
    terms = {"far": genes[:1500], "near": genes[900:2800], "under": genes[950:2900], "all": genes}
    lines = [f"{name}\t\t" + "\t".join(members) + "\n" for name, members in terms.items()]
    (binet.folder / "terms.gmt").write_text("".join(lines))
    (binet.folder / "query.txt").write_text("\n".join(genes[:1000]))
    result = binet.output("enrich", "--sets", "query.txt", "--library", "terms.gmt", "--max-q", 1)
    assert "no universe" in result.stdout
    table = pd.read_csv(result.folder / "enrichment.tsv", sep="\t", dtype={"p": str})
    assert list(table.term) == ["far", "near", "under"] and "e-1" in table.p[0]
    for row in table.itertuples():
        size = row.term_size
        call = f"phyper({row.overlap - 1}, {size}, {20000 - size}, 1000, FALSE, TRUE)"
        printed = subprocess.check_output(["Rscript", "-e", f"cat(format({call}, digits = 15))"])
        assert row.log10_p == pytest.approx(float(printed) / np.log(10), rel=1e-8)
