"""What `binet survive` writes, against R's survival package."""

import io
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

QUICK = ["--random-sets", 5, "--bootstrap", 3, "--restarts", 12]
STATISTICS = ["chi2", "log10_p", "hazard_ratio", "hr_low", "hr_high"]


class Study:
    """A simulated cohort with tied times and tied values, which a test may change and save."""

    def __init__(self, binet, name, *options):
        self.binet = binet
        self.folder = binet.folder / name
        sizes = ["--genes", 120, "--samples", 90, "--null-sets", 4, "--set-size", 8]
        binet.run("simulate", "cohort", "--out", name, *sizes, *options)
        self.expression = pd.read_csv(self.folder / "expression.tsv", sep="\t", index_col=0).round(
            1
        )
        self.clinical = pd.read_csv(self.folder / "clinical.tsv", sep="\t", index_col=0)
        self.clinical["time"] = self.clinical.time // 6
        lines = [line.split("\t") for line in (self.folder / "sets.gmt").read_text().splitlines()]
        self.sets = {name: genes for name, _, *genes in lines}

    def save(self):
        self.expression.to_csv(self.folder / "expression.tsv", sep="\t")
        self.clinical.to_csv(self.folder / "clinical.tsv", sep="\t")
        lines = ["\t".join([name, "na", *genes]) + "\n" for name, genes in self.sets.items()]
        (self.folder / "sets.gmt").write_text("".join(lines))
        return {
            "expression": self.folder / "expression.tsv",
            "clinical": self.folder / "clinical.tsv",
        }

    def survive(self, *arguments, **options):
        files = [word for name, path in self.save().items() for word in (f"--{name}", path)]
        outcome = ["--time", "time", "--event", "event", "--sets", self.folder / "sets.gmt"]
        return self.binet.output("survive", *files, *outcome, *QUICK, *arguments, **options)


@pytest.fixture
def study(binet):
    return Study(binet, "study")


def in_r(binet, patients, *covariates):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    patients.to_csv(binet.folder / "patients.tsv", sep="\t")
    script = Path(__file__).with_name("survival_oracle.R")
    command = ["Rscript", script, binet.folder / "patients.tsv", *covariates]
    return pd.read_csv(io.StringIO(subprocess.check_output(command, text=True)), sep="\t")


def groups_of(result, cohort="cohort"):
    table = result.table("groups")
    return table[table.cohort == cohort].set_index("set").drop(columns="cohort").T.dropna()


def test_statistics_equal_r(binet, study):
    random = np.random.default_rng(1)
    start = random.uniform(30, 80, 90)
    study.clinical["time"] = (start + study.clinical.time / 7) - start  # ties, but for rounding
    study.clinical["age"] = random.normal(60, 9, 90).round().astype(float)
    study.clinical["site"] = random.choice(list("abc"), 90)
    study.clinical.loc[["P03", "P40"], "age"] = np.nan
    marker = study.sets["null1"][:3] + study.sets["planted2"][:3]
    (binet.folder / "marker.txt").write_text("\n".join(marker))
    result = study.survive("--write-groups", "--adjust", "age,site", "--adjust-set", "marker.txt")
    found, groups = result.table("survival"), groups_of(result)

    patients = study.clinical.join(groups.add_prefix("high"))
    patients["marker"] = study.expression.loc[marker].median()
    expected = in_r(binet, patients, "age + site + marker")
    columns = [*STATISTICS, "lr_p", "adjusted_hr", "adjusted_p"]
    np.testing.assert_allclose(found[columns], expected[columns], rtol=1e-6)
    assert (found.hazard_ratio > 1).all()
    assert list(found.n_high) == list(groups.sum())

    larger = np.maximum(found.p, found.lr_p)
    steps = larger * len(larger) / larger.rank(method="max")
    np.testing.assert_allclose(found.q, [steps[larger >= p].min() for p in larger], rtol=1e-6)
    for row in found.itertuples():
        values = study.expression.loc[study.sets[row.set]].T
        centres = values.groupby(groups[row.set]).transform("median")
        assert row.cost == pytest.approx((values - centres).abs().to_numpy().sum())


def test_a_huge_chi_square_keeps_its_tail(binet):
    study = Study(binet, "large", "--samples", 3000, "--planted-sets", 1, "--hazard-ratio", 60)
    result = study.survive("--write-groups")
    last = result.table("survival").iloc[-1]
    expected = in_r(binet, study.clinical.join(groups_of(result).planted1.rename("high"))).iloc[0]
    assert last.chi2 > 1600
    np.testing.assert_allclose(last[STATISTICS].astype(float), expected[STATISTICS], rtol=1e-6)
    cells = (result.folder / "survival.tsv").read_text().splitlines()[-1].split("\t")
    digits, exponent = cells[10].split("e")
    assert np.log10(float(digits)) + int(exponent) == pytest.approx(expected.log10_p, rel=1e-9)
    assert all(re.fullmatch(r"[1-9][\d.]*e-\d+", cell) for cell in cells[12:14])


def test_validation_equals_r(binet, study):
    other = Study(binet, "other", "--samples", 130)
    other.expression = 3 * other.expression.drop(study.sets["planted1"][:2]) + 1
    other.expression.columns = other.clinical.index = other.clinical.index.str.replace("P", "Q")
    config = binet.folder / "study.toml"
    text = '[survive]\nsets = ["study/sets.gmt"]\ntime = "time"\nevent = "event"\ntrain = "A"\n'
    for name, data, subset in [("A", study, ""), ("B", other, ""), ("C", other, "planted3=1")]:
        keys = {"name": name, **data.save(), **({"subset": subset} if subset else {})}
        lines = (f"{key} = {json.dumps(str(value))}\n" for key, value in keys.items())
        text += "[[survive.cohort]]\n" + "".join(lines)
    config.write_text(text)
    result = binet.output("survive", "--config", config, "--write-groups", *QUICK)
    assert list(result.table("cohorts").patients) == [90, 130, other.clinical.planted3.sum()]
    assert result.record()["options"]["cohort.3.subset"] == "planted3=1"

    def scores(data):
        return (data.expression.T - data.expression.T.mean()) / data.expression.T.std()

    patients = other.clinical.copy()
    for name, high in groups_of(result, "A").items():
        genes = other.expression.index.intersection(study.sets[name])
        centres = scores(study)[genes].groupby(high).median()
        distances = [
            (scores(other)[genes] - centres.loc[side]).abs().sum(axis=1) for side in (0, 1)
        ]
        patients[f"risk{name}"] = (distances[0] - distances[1]).round(9)
    found = result.table("validation").query("cohort == 'B'")
    columns = [*STATISTICS, "concordance"]
    np.testing.assert_allclose(found[columns], in_r(binet, patients)[columns], rtol=1e-6)

    refusal = binet.output("survive", "--config", config, "--train", "B", status=2).stderr
    assert re.search('"C" shares .* with "B"', refusal)
    assert (
        "apart" in binet.output("survive", "--config", config, "--subset", "a=1", status=2).stderr
    )
    for ending, cause in [("[survive.only]", "double brackets"), ("restarts = 3", "move it up")]:
        config.write_text(text + ending)
        assert cause in binet.output("survive", "--config", config, status=2).stderr


def test_one_answer_everywhere(binet, study):
    expected = study.survive().content()
    instruction_sets = re.search("instruction sets (.*)", binet.run("doctor").stdout)[1]
    variations = [["--simd", name] for name in instruction_sets.split(", ")]
    for options in [*variations, ["--threads", 1], ["--threads", 5], ["--memory", "1M"]]:
        assert study.survive(*options).content() == expected, options
    for gpu in range(3):
        result = study.survive("--device", f"cuda:{gpu}", program="binet-emulated")
        assert result.content() == expected

    shuffled = study.expression.sample(frac=1, random_state=1)
    study.expression = shuffled.sample(frac=1, axis=1, random_state=2)
    study.clinical = study.clinical.sample(frac=1, random_state=3)
    study.sets = {
        name: [g.lower() for g in genes[::-1]] + genes for name, genes in study.sets.items()
    }
    study.sets = dict(reversed(study.sets.items()))
    assert study.survive().content() == expected
    assert study.survive("--seed", 2).content() != expected


def test_a_row_is_the_same_alone(study):
    study.sets["small"] = study.sets["planted1"][:5]
    together = study.survive("--alpha", 0.9).table("survival").drop(columns="q").set_index("set")
    for name, genes in list(study.sets.items())[-3:]:
        study.sets = {name: genes}
        alone = study.survive("--alpha", 0.9).table("survival").drop(columns="q").set_index("set")
        pd.testing.assert_frame_equal(
            alone, together.loc[[name]], check_exact=True, check_dtype=False
        )


def test_untestable_sets_keep_their_rows(study):
    study.expression.loc["rare"] = [5.0] * 2 + [0.0] * 88
    study.expression.loc["spared"] = 5.0 * (study.clinical.event == 0)
    known = study.sets["null1"]
    study.sets = {
        "a": ["X", "Y"],
        "b": [known[0], "X", "Y"],
        "c": [],
        "d": ["rare"],
        "e": ["spared"],
    }
    table = study.survive().table("survival").set_index("set")
    reasons = ["none of its genes", "only 1 of 3", "no genes", "no split has", "diverges"]
    assert all(reason in note for reason, note in zip(reasons, table.note, strict=True))
    assert table.p.isna().tolist() == [True] * 4 + [False]
    assert table.hazard_ratio.isna().all()


def test_probes_give_their_genes_most_variable_row(binet, study):
    expected = study.survive().content()["survival.tsv"]
    genes = study.expression
    study.expression = pd.concat(
        [
            (genes.iloc[:, ::-1] / 2).set_axis(genes.columns, axis=1).rename("a{}".format),
            genes.rename("b{}".format),
        ]
    )
    lines = (f"{probe}\t{probe[1:]}\n" for probe in study.expression.index)
    (binet.folder / "probes.tsv").write_text("".join(lines))
    assert study.survive("--annotation", "probes.tsv").content()["survival.tsv"] == expected
    assert "--annotation" in study.survive(status=2).stderr


def test_a_mine_folder_brings_its_universe(binet, study):
    mined = study.expression.iloc[::2]
    folder = binet.mine(binet.save([mined, mined]), "--min-genes", 1).folder
    (binet.folder / "mined.txt").write_text("\n".join(mined.index))
    from_folder = study.survive("--sets", folder).table("survival")
    from_file = study.survive("--sets", folder / "binets.gmt", "--universe", "mined.txt")
    binets = from_folder.set.str.startswith("BiNet")
    assert binets.sum() > 10
    assert from_folder[binets].equals(from_file.table("survival")[binets])
    assert not from_folder.equals(from_file.table("survival"))


@pytest.mark.parametrize(
    ("codes", "options"),
    [
        (["FALSE", "TRUE"], []),
        (["0:LIVING", "1:DECEASED"], []),
        (["Alive", "Dead"], []),
        ([1, 2], ["--event-value", 2]),
    ],
)
def test_event_codings(study, codes, options):
    expected = study.survive().content()
    study.clinical["event"] = study.clinical.event.map(dict(enumerate(codes)))
    assert study.survive(*options).content() == expected


def test_patients_without_an_outcome_are_left_out(study):
    study.clinical["event"] = study.clinical.event.map({0: "Alive", 1: "Dead"})
    study.clinical.loc[["P01", "P02"], "event"] = ["[Not Applicable]", "Unknown"]
    study.clinical.loc["not measured"] = study.clinical.loc["P03"]
    study.clinical.loc["not measured", "time"] = -1
    result = study.survive()
    assert list(result.table("dropped").id) == ["P01", "P02"]
    assert list(result.table("cohorts").patients) == [88]


def test_bad_outcomes_name_their_cause(study):
    study.clinical = study.clinical.assign(
        back=study.clinical.time - 1, coded=study.clinical.event + 1, none=0, late="soon"
    )
    for options, cause in [
        (["--time", "back"], "has a negative time"),
        (["--time", "late"], "not a number"),
        (["--event", "coded"], "--event-value"),
        (["--event", "coded", "--event-value", 3], "no events"),
        (["--event", "none"], "no events"),
        (["--time", "days"], 'no column "days"'),
        (["--subset", "planted1=7"], "matches nobody"),
        (["--subset", "event=0"], "no events"),
        (["--adjust", "age"], 'no column "age"'),
        (["--train", "cohort"], "several cohorts"),
    ]:
        result = study.survive(*options, status=2)
        assert cause in result.stderr
        assert not result.folder.exists()
