"""What the tests of network and netsam share."""

import io
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest


def simulated(binet, *options):
    """The folder of a simulation, and its matrix."""
    folder = binet.output("simulate", "network", *options).folder
    return folder, pd.read_csv(folder / "expression.tsv", sep="\t", index_col=0)


def coefficients(edges, genes):
    """B, with targets in rows."""
    forward = edges.pivot(index="gene_a", columns="gene_b", values="beta_ab")
    backward = edges.pivot(index="gene_b", columns="gene_a", values="beta_ba")
    return forward.add(backward, fill_value=0).reindex(index=genes, columns=genes).fillna(0)


def from_r(binet, frame, what, *arguments, cases=0):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    script = Path(__file__).with_name("network_oracle.R")
    command = ["Rscript", script, *binet.save([frame], "for_r"), cases, what, *arguments]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if "there is no package" in done.stderr:
        pytest.skip("R's glmnet is not installed")
    assert done.returncode == 0, done.stderr
    return pd.read_csv(io.StringIO(done.stdout), sep="\t")


def on_every_device(run, frame):
    """Checks that run(frame, *options) writes the same bytes however it is run."""
    expected = run(frame, "--threads", 1).content()
    reordered = frame.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    assert run(reordered, "--threads", 5).content() == expected
    assert run(frame, "--simd", "portable").content() == expected
    assert run(frame, "--device", "cuda:2", program="binet-emulated").content() == expected
