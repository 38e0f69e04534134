"""network, evaluate and simulate network."""

import numpy as np
import pandas as pd
import pytest
from networks import coefficients, from_r, on_every_device, simulated


def learn(binet, frame, *arguments, **options):
    return binet.output("network", "--expression", *binet.save([frame]), *arguments, **options)


def aupr(binet, expression, truth, *options):
    network = binet.output("network", "--expression", expression, "--all-pairs", *options)
    accuracy = binet.output("evaluate", "--edges", network.folder, "--truth", truth)
    return accuracy.table("metrics").aupr[0]


def test_coefficients_equal_mboost(binet, shared):
    matrix = shared / "data/dream4/net1_expr.tsv.gz"
    result = binet.output("network", "--expression", matrix, "--prior", "off", "--stop", "fixed")
    expected = pd.read_csv(shared / "expected/dream4_net1_mboost.tsv", sep="\t")
    expected = expected.pivot(index="target", columns="source", values="beta")
    found = coefficients(result.table("edges"), expected.index)
    assert (found.sub(expected.fillna(0), fill_value=0).abs().max(axis=1) < 1e-4).sum() >= 97


def test_accuracy_on_dream4(binet, shared):
    files = [
        (shared / f"data/dream4/net{i}_expr.tsv.gz", shared / f"data/dream4/net{i}_gold.tsv")
        for i in (1, 2, 3)
    ]
    boosting, lasso = (
        np.mean([aupr(binet, *pair, "--learner", learner) for pair in files])
        for learner in ("boost", "lasso")
    )
    assert boosting >= 0.29
    assert boosting > lasso


def test_the_evidence_score_beats_the_baselines_on_simulations(binet):
    ways = [[], ["--score", "coefficients"], ["--learner", "lasso"], ["--learner", "correlation"]]
    scores = []
    for seed in (1, 2, 3):
        data, _ = simulated(binet, "--genes", 100, "--seed", seed)
        scores.append([aupr(binet, data / "expression.tsv", data / "truth.tsv", *w) for w in ways])
    evidence, *others = np.mean(scores, axis=0)
    assert evidence > 1.1 * max(others)


def test_lasso_equals_glmnet(binet):
    _, frame = simulated(binet, "--genes", 40, "--samples", 30, "--noise", 0.2)
    edges = learn(binet, frame, "--learner", "lasso", "--lambda", 0.08).table("edges")
    expected = from_r(binet, frame, "lasso", 0.08)
    expected = expected.pivot(index="target", columns="source", values="beta").fillna(0)
    np.testing.assert_allclose(coefficients(edges, frame.index), expected, atol=2e-5)


def test_lasso_meets_the_conditions_of_its_optimum(binet):
    _, frame = simulated(binet, "--genes", 150, "--samples", 40)
    frame.iloc[7] = frame.iloc[3]
    beta = coefficients(learn(binet, frame, "--learner", "lasso").table("edges"), frame.index)
    beta, gram = beta.to_numpy(), np.corrcoef(frame)
    slopes = (gram - beta @ gram) / np.sqrt(np.log(150) / 40)
    np.fill_diagonal(slopes, 0)
    assert np.abs(slopes).max() < 1 + 1e-5
    np.testing.assert_allclose(slopes[beta != 0], np.sign(beta[beta != 0]), atol=1e-5)


def test_correlation_test_equals_r(binet):
    _, frame = simulated(binet, "--genes", 25, "--samples", 40)
    edges = learn(binet, frame, "--learner", "correlation", "--all-pairs").table("edges")
    both = edges.merge(from_r(binet, frame, "correlations"), on=["gene_a", "gene_b"])
    np.testing.assert_allclose(both.p_x, both.p_y, rtol=1e-4)
    assert list(both.edge) == list(both.p_y < 0.01)
    assert len(learn(binet, frame, "--learner", "correlation").table("edges")) == both.edge.sum()


def test_the_table_follows_the_rules(binet):
    _, frame = simulated(binet, "--genes", 60)
    paper = learn(binet, frame, "--score", "coefficients", "--all-pairs").table("edges")
    assert len(paper) == 60 * 59 // 2
    assert list(paper.edge) == list(paper.beta_ab * paper.beta_ba != 0)
    np.testing.assert_allclose(paper.score, paper.beta_ab.abs() + paper.beta_ba.abs(), rtol=1e-8)
    keys = list(zip(paper.edge, paper.score, paper.r.abs(), strict=True))
    assert keys == sorted(keys, reverse=True)

    default = learn(binet, frame).table("edges")
    assert default.score.is_monotonic_decreasing
    assert len(default) == (paper.score > 0).sum()
    assert coefficients(default, frame.index).equals(coefficients(paper, frame.index))


def test_a_subset_is_as_a_matrix_of_its_own(binet):
    data, frame = simulated(binet, "--genes", 30, "--samples", 20, "--controls", 15)
    chosen = learn(binet, frame, "--clinical", data / "clinical.tsv", "--subset", "group=control")
    assert chosen.table("edges").equals(learn(binet, frame.iloc[:, 20:]).table("edges"))


@pytest.mark.parametrize("learner", ["boost", "lasso"])
def test_same_bytes_everywhere(binet, learner):
    _, frame = simulated(binet, "--genes", 261, "--samples", 23)
    frame = frame.round(0)
    frame.iloc[200] = frame.iloc[3]
    fixed = ["--learner", learner, "--steps", 12]
    on_every_device(lambda f, *a, **k: learn(binet, f, *fixed, *a, **k), frame)


def test_evaluate_equals_counting(binet):
    random = np.random.default_rng(3)
    a, b = np.triu_indices(30, 1)
    true = random.random(len(a)) < 0.1
    score = (random.normal(size=len(a)) + true).round(1)
    pairs = pd.DataFrame({"from": [f"g{i}" for i in a], "to": [f"g{i}" for i in b]})
    listed = score > -0.5
    # As GENIE3 writes it, with both directions; and as DREAM does, with no header and with zeros.
    reverse = pairs.set_axis(["to", "from"], axis=1).assign(weight=score - 1)
    edges = pd.concat([pairs.assign(weight=score)[listed], reverse[listed]])
    edges.sample(frac=1, random_state=1).to_csv(binet.folder / "edges.csv")
    gold = pairs.assign(mark=true.astype(int)).sort_values("mark", ascending=False)
    gold.to_csv(binet.folder / "gold.tsv", sep="\t", header=False, index=False)
    result = binet.output("evaluate", "--edges", "edges.csv", "--truth", "gold.tsv")

    score[~listed] = -9
    wins = np.sign(score[true][:, None] - score[~true])
    precisions = [true[score >= s].mean() for s in score[true]]
    metrics = result.table("metrics")
    assert metrics.auroc[0] == pytest.approx((wins.mean() + 1) / 2)
    assert metrics.aupr[0] == pytest.approx(np.mean(precisions))
    for point in result.table("curves").fillna(-9).itertuples():
        called = score >= point.score
        rates = called[true].mean(), called[~true].mean(), true[called].mean()
        assert (point.tpr, point.fpr, point.ppv, point.fdr) == pytest.approx((*rates, 1 - rates[2]))


def test_evaluate_ranks_a_plain_list_by_its_order(binet):
    (binet.folder / "edges").write_text("A\tB\nC\tA\nb\tc\n")
    (binet.folder / "truth").write_text("x\ty\nA\tC\n")
    result = binet.output("evaluate", "--edges", "edges", "--truth", "truth", "--genes", 4)
    assert list(result.table("metrics").iloc[0]) == [0.8, 0.5, 4, 6, 3, 1]


def test_the_simulation_is_as_the_paper_describes(binet):
    data, frame = simulated(binet)
    truth = pd.read_csv(data / "truth.tsv", sep="\t")
    assert frame.shape == (200, 100)
    assert len({frozenset(pair) for pair in zip(truth.regulator, truth.target, strict=True)}) == 500
    targets = truth.regulator.value_counts()
    assert targets.max() > 10 * targets.median()
    r = frame.T.corr().stack()[list(zip(truth.regulator, truth.target, strict=True))]
    assert (r.to_numpy() * truth.sign).mean() > 0.2

    data, frame = simulated(binet, "--hubs", 3, "--samples", 400, "--controls", 300)
    rewired = pd.read_csv(data / "rewired.tsv", sep="\t")
    pairs = list(zip(rewired.regulator, rewired.target, strict=True))
    for columns, expected in ((slice(400), 0.7), (slice(400, None), 0)):
        r = frame.iloc[:, columns].T.corr().stack()[pairs]
        assert r.mean() == pytest.approx(expected, abs=0.06)


@pytest.mark.parametrize(
    ("rows", "columns", "options", "message"),
    [
        (30, 4, [], "only 4 samples"),
        (1, 20, [], "only one gene"),
        (30, 20, ["--steps", 0], "--steps is 0"),
        (30, 20, ["--step-size", 1.5], "--step-size is 1.5"),
        (30, 20, ["--lambda", 0.1], "--learner lasso"),
        (3000, 6, ["--memory", "60M"], "a network of 3,000 genes takes"),
        (1500, 6, ["--memory", "90M", "--all-pairs"], "leave out --all-pairs"),
    ],
)
def test_refusals(binet, rows, columns, options, message):
    frame = pd.DataFrame(np.random.default_rng(1).normal(8, size=(rows, columns)).round(3))
    frame = frame.add_prefix("s").add_prefix("g", axis=0)
    assert message in learn(binet, frame, "--threads", 2, *options, status=2).stderr


@pytest.mark.parametrize(
    ("edges", "truth", "message"),
    [
        ("a\tb\tscore\nA\tB\t1\nA\tC\thigh\n", "A\tB\n", "line 3"),
        ("a\tb\nA\tB\nA\tC\n", "x\ty\nG1\tG2\n", "no common genes"),
        ("a\tb\nA\tB\nA\tC\n", "A\tB\t0\n", "0 of the 3 pairs"),
    ],
)
def test_evaluate_refusals(binet, edges, truth, message):
    (binet.folder / "edges").write_text(edges)
    (binet.folder / "truth").write_text(truth)
    result = binet.output("evaluate", "--edges", "edges", "--truth", "truth", status=2)
    assert message in result.stderr


def test_a_second_header_row_is_not_ranked_as_an_edge(binet):
    (binet.folder / "edges.tsv").write_text("pair\tof\tgenes\na\tb\tscore\nA\tB\t0.1\nA\tC\t0.9\n")
    (binet.folder / "truth.tsv").write_text("A\tC\nC\tD\n")
    files = ["--edges", "edges.tsv", "--truth", "truth.tsv"]
    assert "Keep one header row" in binet.run("evaluate", *files, "--out", "x", status=2).stderr
