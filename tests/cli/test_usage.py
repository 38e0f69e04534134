"""Options, config files, run.json, and what a failure leaves behind."""

import os
import resource
import signal
import subprocess
import time

import pytest
from conftest import BUILD


def refused(binet, pair, *arguments, status=2):
    before = set(binet.folder.iterdir())
    message = binet.mine(pair, *arguments, status=status).stderr
    assert set(binet.folder.iterdir()) == before
    return message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--beta", 0], "--beta is 0, but must be in (0, 1]"),
        (["--beta", 1.5], "--beta is 1.5"),
        (["--beta", "nan"], "must be a number"),
        (["-C", -1], "-C is -1"),
        (["--threads", -2], "whole number"),
        (["--memory", 8], "add a unit"),
        (["--method", "kendall"], "one of pearson, spearman"),
        (["--device", "gpu"], "auto, cpu, cuda"),
        (["--covariates", "age"], "--clinical"),
        (["--betta", 0.5], "--betta"),
    ],
)
def test_bad_options(binet, pair, arguments, cause):
    assert cause in refused(binet, pair, *arguments)


def test_bad_files(binet, pair, frames):
    assert "absent.tsv: No such file" in refused(binet, [pair[0], "absent.tsv"])
    assert "Is a directory" in refused(binet, [pair[0], binet.folder])
    assert "at least 4" in refused(binet, binet.save([frame.iloc[:, :3] for frame in frames]))
    assert "--pairs" in refused(binet, binet.save([frames[0], frames[1].add_prefix("x")]))
    assert "--transpose" in refused(binet, binet.save([frames[0], frames[1].T]))
    pair[1].write_text(pair[1].read_text() + "short\t1\n")
    assert "clean1.tsv, line 135: the row has 2 fields" in refused(binet, pair)


def test_a_missing_gpu_is_a_failure_with_its_reason(binet, pair):
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    assert "no GPU works: " in binet.mine(pair, "--device", "cuda", status=1, env=hidden).stderr


@pytest.mark.parametrize("command", ["mine", "correlate"])
def test_a_failed_write_leaves_the_old_result(binet, pair, command):
    old = binet.result(command, pair)
    content = old.content()
    for limit in (0, 3000, len(content["results.h5"]) - 1):
        done = binet.run(
            *[command, "--tumor", pair[0], "--stroma", pair[1], "--out", old.folder, "--force"],
            status=1,
            preexec_fn=lambda size=limit: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        )
        assert "cannot write" in done.stderr
        assert "File too large" in done.stderr
        assert old.content() == content
        assert not list(binet.folder.glob("*.partial"))


def test_an_interrupted_run_leaves_nothing(binet, pair):
    command = [BUILD / "binet", "mine", "--tumor", "/dev/stdin", "--stroma", pair[1], "--out", "o"]
    with subprocess.Popen(command, cwd=binet.folder, stdin=subprocess.PIPE) as first:
        while not (binet.folder / "o.partial/result").exists():
            assert first.poll() is None
            time.sleep(0.01)
        assert "another run" in binet.run(*command[1:], status=2).stderr
        first.terminate()
    assert first.returncode == -signal.SIGTERM
    assert not list(binet.folder.glob("o*"))


def test_import_replaces_only_its_own_files(binet, pair):
    binet.run("import", pair[0], "--out", "set.h5")
    assert "--force" in binet.run("import", pair[1], "--out", "set.h5", status=2).stderr
    binet.run("import", pair[1], "--out", "set.h5", "--force")
    message = binet.run("import", pair[0], "--out", pair[1], "--force", status=2).stderr
    assert "not written by binet" in message


def test_config_and_run_record(binet, pair):
    config = binet.folder / "configs/study.toml"
    config.parent.mkdir()
    config.write_text(
        'tumor = "../clean0.tsv"\nC = 1\n[mine]\nstroma = "../clean1.tsv"\nC = 25\nbeta = 0.9\n'
        'quiet = true\nvariance-filter = 0\n[survive]\ntime = "a#b"\n'
    )
    done = binet.run("mine", "--config", config, "--beta", 0.8, "--out", "configured")
    assert not done.stderr
    direct = binet.mine(pair, "-C", 25, "--beta", 0.8)
    assert (binet.folder / "configured/binets.tsv").read_bytes() == direct.content()["binets.tsv"]

    record = direct.record()
    assert record["options"].items() >= {"C": 25, "tau": 2, "min-weight": None}.items()
    assert record["inputs"]["tumor"]["bytes"] == pair[0].stat().st_size
    assert record["inputs"]["tumor"]["xxh128"] != record["inputs"]["stroma"]["xxh128"]
    assert {"read", "correlate", "grow", "write"} <= record["seconds"].keys()
    assert record["peak_memory_bytes"] > 1e6

    for text, cause in [("bta = 1", 'nearest is "beta"'), ("[mien]", "[mine]"), ("C =", "line 1")]:
        config.write_text(text)
        assert cause in refused(binet, pair, "--config", config)
