"""What `binet mine` writes, and that nothing but the data and the method changes it."""

import re
from urllib.parse import unquote

import h5py
import numpy as np
import pandas as pd
import pytest


def test_one_answer_everywhere(binet, frames):
    # Equal ids and equal rows make every tie-break matter.
    frames = [pd.concat([f, f[:9], f[9:18].set_axis(f.index[:9])]) for f in frames]
    pair = binet.save(frames, "ordered")
    expected = binet.mine(pair).content()
    assert expected["binets.tsv"].count(b"\n") > 20

    instruction_sets = re.search("instruction sets (.*)", binet.run("doctor").stdout)[1]
    variations = [["--simd", name] for name in instruction_sets.split(", ")]
    for options in [*variations, ["--threads", 1], ["--threads", 5], ["--memory", "1M"]]:
        assert binet.mine(pair, *options).content() == expected, options
    for gpu in range(3):
        result = binet.mine(pair, "--device", f"cuda:{gpu}", program="binet-emulated")
        assert "emulated" in result.record()["device"]
        assert result.content() == expected

    shuffled = [
        frame.sample(frac=1, random_state=side).sample(frac=1, axis=1, random_state=side)
        for side, frame in enumerate(frames)
    ]
    assert binet.mine(binet.save(shuffled)).content() == expected


def test_every_input_form(binet, pair, frames):
    expected = binet.mine(pair).content()
    assert binet.mine(binet.save(frames, sep=",", compression="gzip")).content() == expected
    assert binet.mine(binet.save([f.T for f in frames]), "--transpose").content() == expected
    assert binet.mine(["/dev/stdin", pair[1]], input=pair[0].read_text()).content() == expected
    binet.run("import", pair[0], "--out", "tumor.h5")
    binet.run("import", "--expression", pair[1], "--out", "stroma.h5")
    assert binet.mine(["tumor.h5", "stroma.h5"]).content() == expected

    links = pd.DataFrame({"t": frames[0].columns, "s": [f"S{99 - i}" for i in range(24)]})
    links.to_csv(binet.folder / "pairs.csv", index=False)
    renamed = binet.save([frames[0], frames[1].set_axis(links.s, axis=1)])
    found = binet.mine(renamed, "--pairs", "pairs.csv").content()
    assert found["binets.tsv"] == expected["binets.tsv"]


def test_negative_sign_negates_the_weights(binet, pair, frames):
    mirrored = binet.save([frames[0], -frames[1]])
    assert binet.mine(mirrored, "--sign", "negative").content() == binet.mine(pair).content()


def test_columns_follow_from_the_data(binet, pair, frames):
    result = binet.mine(pair)
    centred = [frame.sub(frame.mean(axis=1), axis=0) for frame in frames]
    tumor, stroma = (frame.div(np.linalg.norm(frame, axis=1), axis=0) for frame in centred)
    sets = []
    for row in result.table().itertuples():
        xs, ys = row.tumor.split(","), row.stroma.split(",")
        terms = tumor.loc[xs].sum() * stroma.loc[ys].sum()
        genes = list(dict.fromkeys(xs + ys))
        assert (row.tumor_size, row.stroma_size) == (len(xs), len(ys))
        assert row.distinct_genes == len(genes)
        assert row.seed_weight == pytest.approx(tumor.loc[xs[0]] @ stroma.loc[ys[0]], abs=1e-6)
        assert row.density == pytest.approx(terms.sum() / len(xs) / len(ys), abs=1e-6)
        assert row.top_sample == terms.idxmax()
        assert row.top_sample_share == pytest.approx(terms.max() / terms.sum(), abs=1e-6)
        if len(genes) >= 10:
            sets.append([f"BiNet{row.binet}", *genes])
    lines = [line.split("\t") for line in (result.folder / "binets.gmt").read_text().splitlines()]
    assert sets
    assert [[name, *genes] for name, _, *genes in lines] == sets


def test_ids_stay_text_in_tables_and_exact_in_hdf5(binet, frames):
    awkward = {"G000": "=1+1", "G005": 'a,"b"', "G020": "<script>50%", "G015": "Zoë"}
    frames = [frame.rename(index=awkward) for frame in frames]
    result = binet.mine(binet.save(frames, sep=","))
    table = result.table()
    assert "%3D1+1" in ",".join(table.tumor)
    with h5py.File(result.folder / "results.h5") as store:
        lists = store["binets/tumor"]
        names = lists["ids"].asstr()[:][lists["indices"][:]]
        stored = [list(part) for part in np.split(names, lists["offsets"][1:-1])]
        np.testing.assert_allclose(store["binets/density"][:], table.density, rtol=1e-8)
    assert stored == [[unquote(name) for name in cell.split(",")] for cell in table.tumor]
    assert set(awkward.values()) <= set(names)


def test_annotation_and_clinical_travel_in_a_data_set(binet, pair, frames):
    genes = "".join(f"G{row:03}\tGENE{row // 10} /// X\n" for row in range(1, 151))
    (binet.folder / "genes.tsv").write_text(genes)
    pd.DataFrame({"age": range(24)}, frames[0].columns).to_csv(binet.folder / "clinical.csv")
    extras = ["--annotation", "genes.tsv", "--clinical", "clinical.csv"]
    direct = binet.mine(pair, *extras, "--covariates", "age", "--min-genes", 3)
    assert list(direct.table("dropped").id) == ["G000", "G000"]
    assert b"\tGENE1" in direct.content()["binets.gmt"]
    for side, path in enumerate(pair):
        binet.run("import", path, *extras, "--out", f"{side}.h5")
    imported = binet.mine(["0.h5", "1.h5"], "--covariates", "age", "--min-genes", 3)
    assert imported.content() == direct.content()


def test_recovers_planted_binets(binet):
    binet.run("simulate", "pair", "--out", "data", "--seed", 7)
    found = binet.result("mine", ["data/tumor.tsv", "data/stroma.tsv"]).table()
    truth = pd.read_csv(binet.folder / "data/truth.tsv", sep="\t")

    def blocks(table):
        rows = zip(table.tumor, table.stroma, strict=True)
        return [{*x.split(","), *(f"s:{gene}" for gene in y.split(","))} for x, y in rows]

    assert len(truth) == 5
    for planted in blocks(truth):
        assert max(len(planted & block) / len(planted | block) for block in blocks(found)) > 0.8
    assert all(any(block <= planted for planted in blocks(truth)) for block in blocks(found))


def test_says_when_seeds_are_chance(binet):
    binet.run("simulate", "pair", "--out", "noise", "--binets", 0, "--samples", 9, "--genes", 300)
    result = binet.mine(["noise/tumor.tsv", "noise/stroma.tsv"])
    assert "chance explains most or all" in result.stdout
    assert "chance alone would give" in result.stderr
