"""Whatever stops a run, nothing that existed is lost, and no half result looks whole."""

import shutil
import signal
import subprocess
import time

import numpy as np
import pandas as pd
import pytest
from conftest import BUILD


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def on_small_disk(binet, script, *command):
    """Runs a script in which `disk` is a file system of 1 MB, and "$@" is a binet command."""
    prefix = ["unshare", "--map-root-user", "--mount", "bash", "-c"]
    mount = "mkdir -p disk && mount -t tmpfs -o size=1m none disk"
    options = {"cwd": binet.folder, "capture_output": True, "text": True}
    if not shutil.which("unshare") or subprocess.run([*prefix, mount], **options).returncode:
        pytest.skip("this user may not mount a file system")
    return subprocess.run(
        [*prefix, f"{mount} && {script}", "-", BUILD / "binet", *command], **options
    )


@pytest.mark.parametrize("command", ["mine", "import"])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        ("head -c 2M /dev/zero >disk/rest; truncate -s -12K disk/rest", "No space left"),
        ("mount -o remount,ro,bind disk", "Read-only file system"),
    ],
    ids=["full", "read-only"],
)
def test_a_disk_that_takes_no_more(binet, pair, command, spoil, cause):
    inputs = ["--tumor", pair[0], "--stroma", pair[1]] if command == "mine" else [pair[0]]
    script = f"""
        "$@" --out disk/old && cp -r disk before && {{ {spoil}; }} 2>/dev/null
        "$@" --out disk/old --force; echo "replace $?"
        "$@" --out disk/new; echo "new $?"
        diff -r -x rest before disk"""
    done = on_small_disk(binet, script, command, *inputs, "--quiet")
    assert done.stdout.endswith("replace 1\nnew 1\n")
    assert done.stderr.count(cause) == 2
    assert done.returncode == 0


def test_a_kill_in_mid_write_and_a_rival_run(binet, pair):
    # A result of 1 GB, so that the kill comes long before its end.
    values = np.random.default_rng(1).normal(size=(16_000, 8)).round(2)
    [large] = binet.save([pd.DataFrame(values).add_prefix("S").add_prefix("G", axis=0)], "large")
    old = binet.result("correlate", pair)
    before = files_in(old.folder)
    command = ["correlate", "--tumor", large, "--stroma", large, "--out", old.folder, "--force"]
    partial = old.folder.with_suffix(".partial")
    with subprocess.Popen([BUILD / "binet", *command, "--threads", "1", "--quiet"]) as process:
        while not any(partial.glob("*/*.h5")):
            assert process.poll() is None
            time.sleep(0.001)
        process.send_signal(signal.SIGSTOP)
        try:
            assert "another run" in binet.run(*command, status=2).stderr
        finally:
            process.kill()
    assert files_in(old.folder) == before
    assert not list(partial.rglob("run.json"))
    binet.run("correlate", "--tumor", pair[0], "--stroma", pair[1], "--out", old.folder, "--force")
    assert not partial.exists()


@pytest.mark.parametrize(
    "name", ["out/notes.txt", "out/binets.tsv", "out/run.json", "out", "out.partial/notes.txt"]
)
def test_force_leaves_what_binet_did_not_write(binet, pair, name):
    (binet.folder / name).parent.mkdir(exist_ok=True)
    (binet.folder / name).write_text("{}")
    before = files_in(binet.folder)
    for command in (["mine", "--tumor", pair[0], "--stroma", pair[1]], ["import", pair[0]]):
        assert "another --out" in binet.run(*command, "--out", "out", "--force", status=2).stderr
        assert files_in(binet.folder) == before
