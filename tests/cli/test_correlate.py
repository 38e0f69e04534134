"""Preparation and correlation, against NumPy and pandas."""

import h5py
import numpy as np
import pandas as pd
import pytest


def correlation(binet, pair, *arguments):
    with h5py.File(binet.result("correlate", pair, *arguments).folder / "results.h5") as store:
        assert store["correlation"].dtype == np.float32
        assert store.attrs["format_version"] == "1"
        ids = [store[f"{side}/ids"].asstr()[:] for side in ("tumor", "stroma")]
        return pd.DataFrame(store["correlation"][:], *ids)


def assert_correlates(found, tumor, stroma):
    assert list(found.index) == list(tumor.index)
    assert list(found.columns) == list(stroma.index)
    expected = np.corrcoef(tumor, stroma)[: len(tumor), len(tumor) :]
    np.testing.assert_allclose(found, expected, atol=3e-7, rtol=0)


def test_pearson(binet, pair, frames):
    assert_correlates(correlation(binet, pair), *frames)


def test_spearman_with_ties(binet, frames):
    coarse = [frame.round(0) for frame in frames]
    found = correlation(binet, binet.save(coarse), "--method", "spearman")
    assert_correlates(found, *(frame.rank(axis=1) for frame in coarse))


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_covariates(binet, pair, frames, method):
    clinical = pd.DataFrame(
        {"age": np.arange(24.0) ** 1.5, "site": list("abc") * 8}, frames[0].columns
    )
    clinical.loc["P05", "age"] = np.nan
    clinical[::-1].to_csv(binet.folder / "clinical.csv")
    options = ["--clinical", "clinical.csv", "--covariates", "site,age", "--method", method]
    known = clinical.dropna()
    design = pd.get_dummies(known).to_numpy(float)

    def residuals(frame):
        frame = frame[known.index]
        frame = frame.rank(axis=1) if method == "spearman" else frame
        return frame - (design @ np.linalg.lstsq(design, frame.T)[0]).T

    assert_correlates(correlation(binet, pair, *options), *map(residuals, frames))


def test_counts_become_log_counts_per_million(binet, frames):
    counts = [(2**frame * np.arange(1, 25)).round() for frame in frames]
    expected = (np.log2(frame / frame.sum() * 1e6 + 1) for frame in counts)
    assert_correlates(correlation(binet, binet.save(counts)), *expected)


def test_linear_values_with_a_floor(binet, frames):
    linear = [2**frame - 100.5 for frame in frames]
    expected = (np.log2(frame.clip(lower=20) + 1) for frame in linear)
    assert_correlates(correlation(binet, binet.save(linear), "--floor", 20), *expected)


def test_gaps_and_the_variance_filter(binet, frames):
    for frame in frames:
        frame.iloc[::3, [2, 7, 11]] = np.nan

    def prepared(frame):
        filled = frame.T.fillna(frame.median(axis=1)).T
        return filled.drop(filled.var(axis=1).nsmallest(int(0.3 * len(frame))).index)

    found = correlation(binet, binet.save(frames), "--variance-filter", 0.3)
    assert_correlates(found, *map(prepared, frames))
