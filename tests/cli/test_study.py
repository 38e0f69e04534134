import json
import re
import tomllib
from urllib.parse import unquote

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from Bio import Phylo
from conftest import ROOT
from studies import COHORT, TERM, rewrite

STAGES = ["mine", "survive", "merge", "connect", "survive-connectors", "netsam", "enrich"]


def reused(done):
    return re.findall(r"\[([a-z-]+)\]\n.*reused", done.stdout)


def tables(folder):
    return {
        str(file.relative_to(folder)): file.read_bytes()
        for file in folder.glob("*/*")
        if file.name != "run.json"
    }


def ids(cell):
    return [unquote(item) for item in cell.split(",")]


def test_stages_equal_the_commands_alone(binet, study):
    whole = binet.output("run", study, "--threads", 3)
    mined, tested, merged = (whole.folder / stage for stage in STAGES[:3])
    common = ["--config", study, "--threads", 1]
    known = binet.folder / "known.gmt"
    alone = {
        "mine": ["mine"],
        "survive": ["survive", "--sets", mined, known],
        "merge": ["merge", "--from", mined, "--survival", tested],
        "connect": ["connect", "--sets", mined, "--survival", tested],
        "survive-connectors": ["survive", "--sets", whole.folder / "connect"],
        "netsam": ["netsam"],
        "enrich": ["enrich", "--sets", whole.folder / "netsam", merged],
    }
    for stage, command in alone.items():
        for name, content in binet.output(*command, *common).content().items():
            assert (whole.folder / stage / name).read_bytes() == content, (stage, name)
    assert ".partial" not in (merged / "run.json").read_text()

    best = whole.table("survive/survival").query("cohort == @COHORT and set != 'known'")
    connectors = whole.table("connect/connectors")
    assert set(connectors.set[0].split("+")) == set(best.nlargest(2, "chi2").set)
    assert list(connectors.connector) == ["<hub>", "everywhere"]
    notes = whole.table("survive-connectors/survival").note
    assert len(notes) == 8 and notes.str.contains("chosen after seeing outcomes").all()
    assert TERM in set(whole.table("enrich/enrichment").description)


def test_force_reuses_only_what_is_unchanged(binet, study):
    first = binet.output("run", study)
    before = tables(first.folder)

    def again(*arguments):
        return reused(binet.run("run", study, "--out", first.folder, "--force", *arguments))

    binet.run("run", study, "--out", first.folder, status=2)
    assert again("--threads", 1) == STAGES
    (first.folder / "connect" / "connectors.tsv").write_text("edited")
    assert again() == [stage for stage in STAGES if stage != "connect"]
    assert tables(first.folder) == before

    rewrite(study, "density = 0.5", "density = 0.3")
    assert set(STAGES) - set(again()) == {"merge", "enrich"}
    rewrite(binet.folder / "clinical.tsv", "C000\t", "C000\t1")
    kept = again()
    assert "mine" in kept and "survive" not in kept and "netsam" not in kept
    assert tables(first.folder) == tables(binet.output("run", study).folder)
    assert "survive" not in again("--seed", 2)

    (first.folder / "mine" / "notes.txt").write_text("mine")
    refused = binet.run("run", study, "--out", first.folder, "--force", status=2)
    assert "mine/notes.txt" in refused.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("density", "densty", 'the nearest is "density"'),
        ("[enrich]", "[enrichment]", "the nearest is [enrich]"),
        ("[mine]", "thread = 2\n[mine]", 'the nearest is "threads"'),
        ("top = 2", "seed = 2", "move it to the top"),
        ('subset = "site=1"', 'subst = "site=1"', 'the nearest is "subset"'),
        ("density = 0.5", "density = 5", "--density is 5"),
        ("terms.gmt", "absent.gmt", "absent.gmt"),
        ("edges.tsv", "absent.tsv", "absent.tsv"),
        ('"months"', '"years"', "years"),
        (f'best-in = "{COHORT}"', 'best-in = "third"', "must name a cohort"),
        (f'train = "{COHORT}"', 'train = "third"', "--train"),
        ("risk=1", "risk=7", "[netsam]"),
        ("[merge]", '[sweep]\ntime = "weeks"\n[merge]', "weeks"),
        (f'best-in = "{COHORT}"', 'union = ["other"]', "which no stage makes"),
        ('library = ["terms.gmt"]', "", "[enrich] needs library"),
        ("density = 0.5", 'from = "other"', "takes its from from [mine]"),
    ],
)
def test_a_study_is_checked_whole_before_any_work(binet, study, old, new, message):
    done = binet.run("run", rewrite(study, old, new), "--out", "out", status=2)
    assert message in done.stderr
    assert "seeds at" not in done.stderr
    assert not list(binet.folder.glob("out*"))


def test_a_late_failure_keeps_the_finished_stages(binet, study):
    rewrite(study, f'best-in = "{COHORT}"', 'union = ["BiNet1", "BiNet999"]')
    assert "BiNet999" in binet.run("run", study, "--out", "out", status=2).stderr
    assert not (binet.folder / "out").exists()
    done = binet.run("run", rewrite(study, "BiNet999", "Macro2"), "--out", "out")
    assert reused(done) == STAGES[:3]
    assert not (binet.folder / "out.partial").exists()
    assert "BiNet1+Macro2" in (binet.folder / "out/connect/connectors.tsv").read_text()


def test_merge_selects_by_survival(binet, study, pair):
    whole = binet.output("run", study)
    mined, tested = whole.folder / "mine", whole.folder / "survive"
    tests = whole.table("survive/survival").query("set != 'known'")
    for select, column in [("p", "p"), ("q", "q"), ("random", "random_p")]:
        merged = binet.output("merge", "--from", mined, "--survival", tested, "--select", select)
        found = {n for cell in merged.table("macro").binets for n in str(cell).split(",")}
        assert found == {name[5:] for name in tests.set[tests[column] < 0.05]}
    hits = set(tests.set[tests.p < 0.05])
    for macro in whole.table("merge/macro").itertuples():
        share = np.mean([f"BiNet{n}" in hits for n in str(macro.binets).split(",")])
        assert macro.significant_share == pytest.approx(share)

    other = binet.mine(pair).folder
    refused = binet.run("merge", "--from", other, "--survival", tested, "--out", "x", status=2)
    assert "tested other sets" in refused.stderr
    assert (
        "not of binet mine" in binet.run("merge", "--from", tested, "--out", "x", status=2).stderr
    )


def test_networks_that_outcomes_selected_are_marked(binet, study):
    rewrite(study, f'best-in = "{COHORT}"', "")
    whole = binet.output("run", rewrite(study, "density = 0.5", 'select = "p"'))
    for tests in (
        whole.table("survive-connectors/survival"),
        binet.output("survive", "--config", study, "--sets", whole.folder / "merge").table(
            "survival"
        ),
    ):
        assert len(tests) and tests.note.str.endswith(f"outcomes in {COHORT} and second").all()
    binet.run("report", whole.folder / "survive-connectors")
    assert (
        "Some sets were chosen after"
        in (whole.folder / "survive-connectors/report.html").read_text()
    )

    more = binet.output("mine", "--config", study, "--beta", 0.4).folder
    merge = ["merge", "--from", more, "--survival", whole.folder / "survive", "--out", "x"]
    assert "has no test of" in binet.run(*merge, status=2).stderr
    binet.run("mine", "--config", study, "--beta", 0.4, "--out", whole.folder / "mine", "--force")
    assert "was replaced" in binet.run("report", whole.folder, status=2).stderr


def test_a_page_names_files_without_their_folders(binet, study):
    (binet.folder / "private lab").mkdir()
    (binet.folder / "cohort.tsv").rename(binet.folder / "private lab/cohort.tsv")
    cohort = [
        "--expression",
        "private lab/cohort.tsv",
        "--clinical",
        "clinical.tsv",
        "--name",
        "ER+/HER2-",
    ]
    tested = binet.output(
        "survive", "--sets", "known.gmt", *cohort, "--time", "months", "--event", "died"
    )
    binet.run("report", tested.folder)
    page = (tested.folder / "report.html").read_text()
    assert "private" not in page and '["name","ER+/HER2-"]' in page


def test_the_dendrogram_loads_in_biopython(binet, pair):
    merged = binet.output("merge", "--from", binet.mine(pair, "--beta", 0.5).folder)
    tree = Phylo.read(merged.folder / "dendrogram.nwk", "newick")
    macros = merged.table("macro").astype({"binets": str})
    assert len(macros) > 1
    for macro in macros.itertuples():
        members = {f"BiNet{n}" for n in macro.binets.split(",")}
        clade = tree.find_any(f"Macro{macro.macro}" if len(members) > 1 else min(members))
        assert {leaf.name for leaf in clade.get_terminals()} == members
    depths = [tree.distance(leaf) for leaf in tree.get_terminals()]
    assert len(depths) == merged.record()["summary"]["kept"]
    assert np.ptp(depths) < 1e-6


def test_exports_load_with_their_names(binet, study):
    whole = binet.output("run", study)
    binets = whole.table("mine/binets")
    chosen = next(
        row for row in binets.itertuples() if {"<script>", "a&b", "=1+1"} <= set(ids(row.tumor))
    )
    for name in ("a.graphml", "a.sif", "a.tsv"):
        command = ["export", "--from", whole.folder, "--binet", chosen.binet, "--out", name]
        binet.run(*command)
        binet.run(*command, status=2)
        binet.run(*command, "--force")

    graph = nx.read_graphml(binet.folder / "a.graphml")
    assert {"tumor:<script>", "stroma:<script>", "tumor:a&b"} <= set(graph)
    assert len(graph) == chosen.tumor_size + chosen.stroma_size and nx.is_bipartite(graph)
    assert graph.size("weight") / graph.size() == pytest.approx(chosen.density)
    sides = [
        pd.read_csv(binet.folder / f"{s}.tsv", sep="\t", index_col=0) for s in ("tumor", "stroma")
    ]
    expected = np.corrcoef(sides[0].loc["a&b"], sides[1].loc["<script>"])[0, 1]
    assert graph["tumor:a&b"]["stroma:<script>"]["weight"] == pytest.approx(expected, abs=1e-6)

    edges = {frozenset(edge) for edge in graph.edges}
    lines = [line.split("\t") for line in (binet.folder / "a.sif").read_text().splitlines()]
    assert {frozenset(map(unquote, line[::2])) for line in lines} == edges
    table = pd.read_csv(binet.folder / "a.tsv", sep="\t")[["source", "target"]].map(unquote)
    assert set(map(frozenset, table.values)) == edges
    nodes = pd.read_csv(binet.folder / "a.nodes.tsv", sep="\t")
    assert set(nodes.id.map(unquote)) == set(graph) and "%3D1+1" in set(nodes.label)

    binet.run("export", "--from", whole.folder / "merge", "--macro", "Macro1", "--out", "m.xml")
    graph = nx.read_graphml(binet.folder / "m.xml")
    assert graph.size("weight") / graph.size() == pytest.approx(
        whole.table("merge/macro").density[0]
    )
    binet.run("export", "--from", whole.folder / "netsam", "--out", "n.graphml")
    graph = nx.read_graphml(binet.folder / "n.graphml")
    genes = whole.table("netsam/genes")
    assert dict(graph.degree) == dict(zip(genes.gene.map(unquote), genes.degree, strict=True))
    refused = binet.run(
        "export", "--from", whole.folder, "--binet", 1, "--out", "edges.tsv", "--force", status=2
    )
    assert "not written by binet" in refused.stderr


def test_interactions_in_any_usual_form(binet, study):
    known = binet.folder / "terms.gmt"
    edges = pd.read_csv(binet.folder / "edges.tsv", sep="\t")
    edges.to_csv(binet.folder / "bare.tsv", sep="\t", index=False, header=False)
    edges[::-1].assign(score=0.9).to_csv(binet.folder / "numbered.csv")
    sif = edges.assign(kind="pp")[["to", "kind", "from"]]
    sif.to_csv(binet.folder / "edges.sif", sep="\t", index=False, header=False)
    first, *others = (
        binet.output("connect", "--sets", known, "--interactions", name).content()
        for name in ("edges.tsv", "bare.tsv", "numbered.csv", "edges.sif")
    )
    assert b"<hub>" in first["connectors.tsv"] and all(other == first for other in others)


def test_columns_that_are_no_genes_are_not_taken_for_genes(binet, study):
    edges = pd.read_csv(binet.folder / "edges.tsv", sep="\t").assign(score=0.9, kind="pp")
    connect = ["connect", "--sets", "terms.gmt", "--interactions"]
    clean = binet.output(*connect, "edges.tsv").content()
    for order, cause in [(["score", "to", "from"], "is a score"), (["from", "kind", "to"], "kind")]:
        edges[order].to_csv(binet.folder / "named.csv", index=False)
        assert binet.output(*connect, "named.csv").content() == clean
        edges[order].to_csv(binet.folder / "bare.csv", index=False, header=False)
        assert cause in binet.run(*connect, "bare.csv", "--out", "x", status=2).stderr


def test_the_demo_recovers_its_truth(binet):
    done = binet.run("demo", "--quiet")
    shares = re.findall(r": (\d+) of (\d+)", done.stdout.split("Of the planted truth")[1])
    assert len(shares) == 5 and all(found == planted for found, planted in shares)
    assert done.stdout.endswith("Report: binet-demo/report.html\n")
    record = json.loads((binet.folder / "binet-demo" / "run.json").read_text())
    assert set(record["files"]) == {*STAGES, "sweep", "data", "report.html", "run.json"}


@pytest.mark.parametrize("preset", sorted((ROOT / "configs").glob("*.toml")), ids=lambda p: p.stem)
def test_a_preset_lacks_only_its_data(binet, preset):
    assert tomllib.loads(preset.read_text())
    assert "cannot open" in binet.run("run", preset, "--out", "out", status=2).stderr
