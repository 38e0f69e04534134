"""Runs the built program as a user would."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from studies import write_study

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("BINET_BUILD", ROOT / "build"))


class Program:
    def __init__(self, folder):
        self.folder = folder
        self.runs = 0

    def run(self, *arguments, status=0, program="binet", **options):
        command = [BUILD / program, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, check=False, **options
        )
        assert done.returncode == status, done.stderr
        return done

    def output(self, *arguments, **options):
        self.runs += 1
        out = self.folder / f"result{self.runs}"
        return Result(out, self.run(*arguments, "--out", out, **options))

    def result(self, command, pair, *arguments, **options):
        return self.output(command, "--tumor", pair[0], "--stroma", pair[1], *arguments, **options)

    def mine(self, pair, *arguments, **options):
        return self.result("mine", pair, "--variance-filter", 0, *arguments, **options)

    def save(self, frames, name="saved", **options):
        paths = [self.folder / f"{name}{side}.tsv" for side in range(len(frames))]
        for frame, path in zip(frames, paths, strict=True):
            frame.to_csv(path, **{"sep": "\t", **options})
        return paths


class Result:
    def __init__(self, folder, done):
        self.folder = folder
        self.stdout = done.stdout
        self.stderr = done.stderr

    def table(self, name="binets"):
        return pd.read_csv(self.folder / f"{name}.tsv", sep="\t")

    def record(self):
        return json.loads((self.folder / "run.json").read_text())

    def content(self):
        return {f.name: f.read_bytes() for f in self.folder.iterdir() if f.name != "run.json"}


@pytest.fixture
def binet(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def frames():
    """A tumor and a stroma matrix whose first 60 rows follow five factors."""
    random = np.random.default_rng(1)
    factors = random.normal(size=(5, 24))
    sides = []
    for rows in (151, 133):
        values = 8 + random.normal(size=(rows, 24))
        values[:60] += 1.7 * factors[np.arange(60) % 5]
        ids = pd.Index([f"G{row:03}" for row in range(rows)], name="gene")
        sides.append(pd.DataFrame(values.round(4), ids, [f"P{i:02}" for i in range(24)]))
    return sides


@pytest.fixture
def pair(binet, frames):
    return binet.save(frames, "clean")


@pytest.fixture
def shared():
    folder = Path(os.environ.get("BINET_SHARED", ROOT.parent / "shared")).resolve()
    if not (folder / "expected").is_dir():
        pytest.skip("BINET_SHARED does not hold the reference data")
    return folder


@pytest.fixture
def study(binet, frames):
    return write_study(binet.folder, frames)
