"""Drives report.html in headless Chromium."""

import shutil
from urllib.parse import unquote
from xml.etree import ElementTree

import h5py
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from studies import COHORT, TERM, rewrite, write_study


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("there is no Chromium")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a folder's page. Any message, error or request for something else fails the test."""
    trouble = []
    context = browser.new_context()

    def open_page(folder):
        page = context.new_page()
        address = (folder / "report.html").as_uri()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda sent: sent.url == address or trouble.append(sent.url))
        page.goto(address)
        page.wait_for_selector("#settings", timeout=20000)
        return page

    yield open_page
    context.close()
    assert trouble == []


def column(page, number):
    return page.locator(f"#binets tbody td:nth-child({number})").all_inner_texts()


def test_sorts_searches_and_opens_a_binet(binet, study, visit):
    whole = binet.output(
        "run", rewrite(study, "variance-filter = 0", "variance-filter = 0\nbeta = 0.45")
    )
    page = visit(whole.folder)
    kept = whole.table("mine/binets").query("distinct_genes >= 10")
    assert f"{len(kept)} BiNets link" in page.inner_text("#findings")
    assert "chosen after seeing outcomes" in page.inner_text("#warnings")

    for densities in (sorted(kept.density), sorted(kept.density, reverse=True)):
        page.click("#binets th >> text=Density")
        assert list(map(float, column(page, 5))) == pytest.approx(densities[:12], abs=0.0051)
    page.fill("#binets input", "A&B")
    holders = kept[(kept.tumor + "," + kept.stroma).str.contains("a&b")].sort_values("density")
    assert column(page, 1) == [f"BiNet{number}" for number in holders.binet[::-1][:12]]
    page.fill("#binets input", "no such gene")
    assert column(page, 1) == []

    chosen = holders.iloc[0]
    page.fill("#binets input", f"binet{chosen.binet}")
    page.click("#binets tbody tr")
    assert page.inner_text("#binets .detail h3") == f"BiNet{chosen.binet}"
    assert page.locator(".heat-map rect title").count() == chosen.tumor_size * chosen.stroma_size
    labels = page.locator(".bipartite text").all_text_contents()
    assert {unquote(gene) for gene in chosen.tumor.split(",")} <= set(labels)
    assert page.locator("#binets .kaplan-meier .random-sets circle").count() == 2 * 30
    for part in (
        ".dendrogram",
        "#sets .kaplan-meier",
        ".connector-network",
        "#connectors .kaplan-meier",
        ".volcano",
        ".rewiring",
        ".top-network .highlighted",
    ):
        assert page.locator(part).count() > 0, part

    # Names stay text.
    assert COHORT in page.inner_text("#cohorts") and TERM in page.inner_text("#macros")
    assert "<script>" in page.inner_text("#terms") and "<hub>" in page.inner_text("#connectors")
    assert page.locator("main :is(script, img, b, i)").count() == 0
    with page.expect_download() as saved:
        page.click(".heat-map button")
    picture = ElementTree.parse(saved.value.path()).getroot()
    assert picture.tag == "{http://www.w3.org/2000/svg}svg" and "a&b" in set(picture.itertext())


def test_curves_follow_the_groups(binet, study, visit):
    tested = binet.output("survive", "--config", study, "--write-groups")
    binet.run("report", tested.folder)
    page = visit(tested.folder)
    figure = page.locator(".kaplan-meier").first
    clinical = pd.read_csv(binet.folder / "clinical.tsv", sep="\t", index_col=0)
    clinical["high"] = tested.table("groups").iloc[0]
    ticks = figure.locator("g[text-anchor=middle]").first.locator("text").all_text_contents()
    for high, group in clinical.dropna().groupby("high"):
        times = np.sort(group.months[group.died == 1].unique())
        hazards = [group.died[group.months == t].sum() / (group.months >= t).sum() for t in times]
        steps = dict(figure.locator(".curve").nth(int(high)).evaluate("path => path.__data__"))
        assert [steps[t] for t in times] == pytest.approx(np.cumprod(1 - np.array(hazards)))
        at_risk = figure.locator(".at-risk").nth(int(high)).locator("text").all_text_contents()
        assert at_risk[1:] == [str((group.months >= float(t)).sum()) for t in ticks]
    assert f"Hazard ratio {tested.table('survival').hazard_ratio[0]:.2f}" in figure.text_content()


def test_each_stage_has_a_page_of_its_own(binet, study, visit):
    whole = binet.output("run", study)
    page = (whole.folder / "report.html").read_bytes()
    binet.run("report", whole.folder)
    assert (whole.folder / "report.html").read_bytes() == page
    assert str(binet.folder).encode() not in page
    sections = {
        "mine": "binets",
        "merge": "macros",
        "enrich": "terms",
        "connect": "connectors",
        "netsam": "netsam",
    }
    for stage, section in sections.items():
        binet.run("report", whole.folder / stage)
        assert visit(whole.folder / stage).locator(f"#{section} tbody tr").count() > 0
    binet.run("run", study, "--out", whole.folder, "--force")

    simulated = binet.output("simulate", "pair", "--genes", 100)
    binet.run("report", simulated.folder, "--out", "elsewhere")
    assert "nothing to plot" in visit(binet.folder / "elsewhere").inner_text("#findings")


def test_a_survival_folder_without_random_draws_has_a_page(binet, study, visit):
    tested = binet.output("survive", "--config", study)
    with h5py.File(tested.folder / "results.h5", "r+") as store:  # as binet 0.1.0 wrote it
        del store["set_digests"]
        for cohort in store["patients"].values():
            del cohort["random_class"], cohort["random_chi2"]
    binet.run("report", tested.folder)
    page = visit(tested.folder)
    assert page.locator(".kaplan-meier").count() == 2 and page.locator(".random-sets").count() == 0


def test_says_why_nothing_is_kept(binet, study, visit):
    rewrite(study, "variance-filter = 0", "min-genes = 500")
    findings = visit(binet.output("run", study).folder).inner_text("#findings")
    assert "No BiNet was kept" in findings and "no seed grew to --min-genes 500" in findings


def test_says_why_nothing_is_significant(binet, frames, visit):
    study = write_study(binet.folder, frames, hazard_ratio=1)
    rewrite(study, "density = 0.5", 'select = "q"')
    findings = visit(binet.output("run", study).folder).inner_text("#findings")
    assert "No BiNet is significant" in findings and "random gene sets would give" in findings
    assert "none passes select = q" in findings


def test_many_binets_make_a_small_page(binet, visit):
    data = binet.output("simulate", "pair", "--genes", 2000, "--samples", 9, "--binets", 0).folder
    mined = binet.mine([data / "tumor.tsv", data / "stroma.tsv"], "--beta", 0.6, "--min-genes", 2)
    kept = mined.record()["summary"]["kept"]
    assert kept > 70000
    binet.run("report", mined.folder)
    assert (mined.folder / "report.html").stat().st_size < 15e6
    assert f"of {kept:,} kept BiNets" in visit(mined.folder).inner_text("#omitted")


def test_a_sweep_has_maps_and_shuffled_counts(binet, pair, visit):
    grid = ["-C", "25,36,64", "--tau", "0,2", "--beta", "0.5,0.7"]
    swept = binet.result("sweep", pair, *grid, "--shuffles", 3)
    binet.run("report", swept.folder)
    page = visit(swept.folder)
    cells = swept.table("sweep").sort_values("tau", kind="stable")
    page.select_option("#sweep select", label="Kept BiNets")
    tiles = page.locator(".grid").last.locator(".cell")
    assert tiles.locator("text").all_text_contents() == list(map(str, cells.kept))
    tiles.nth(3).click()
    assert "-C 36 --tau 0 --beta 0.7" in page.inner_text("#sweep code")
    assert "Shuffled, on average" in page.text_content("#sweep .shuffles")
