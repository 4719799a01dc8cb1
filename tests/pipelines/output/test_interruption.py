"""A build is stopped at each step that changes the disk, the commit's included."""

import errno
import os
import random
import re
import shutil
from functools import partial

import pytest

from pipelines.execution import isolation
from tests.support.commands import assert_valid, contents

_CHANGES = ("replace", "remove", "unlink", "rmdir", "fsync")


def disturb(monkeypatch, before_change):
    def change(original, *arguments, **keys):
        before_change()
        return original(*arguments, **keys)

    for name in _CHANGES:
        monkeypatch.setattr(os, name, partial(change, getattr(os, name)))


@pytest.fixture
def rebuild(snvc, data, out, tmp_path, monkeypatch):
    """Leaves an old corpus in `out`, and gives the rebuild, its result and its number of steps."""
    # The unit that was interrupted runs apart, which test_processes.py covers at its real cost.
    monkeypatch.setattr(isolation, "convert_apart", isolation.steps.convert)
    snvc("build", "--data", data, "--out", out)
    shutil.copytree(out, tmp_path / "old")

    def run(**keys):
        return snvc("build", "--data", data, "--out", out, "--seed", 7, **keys)

    def restore():
        shutil.rmtree(out)
        shutil.copytree(tmp_path / "old", out)

    steps = []
    with monkeypatch.context() as patch:
        disturb(patch, lambda: steps.append(None))
        run()
    return run, restore, contents(out), len(steps)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_kill_at_any_step_loses_nothing(rebuild, out, monkeypatch):
    run, restore, expected, steps = rebuild
    redone = []
    for last in sorted(random.Random(0).sample(range(steps), 48)):
        restore()
        if (child := os.fork()) == 0:
            countdown = iter(range(last, -1, -1))
            disturb(monkeypatch, lambda left=countdown: next(left) or os._exit(9))
            try:
                run()
            finally:
                os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
        assert_valid(out)
        redone.append(int(re.search(r"Converted (\d+)", run())[1]))
        assert contents(out) == expected
    assert redone == sorted(redone, reverse=True) and {5, 0} < set(redone)


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_full_disk_or_ctrl_c_loses_nothing(fault, rebuild, out, monkeypatch):
    run, restore, expected, steps = rebuild
    for last in random.Random(1).sample(range(steps * 3 // 4), 8):
        restore()
        countdown = iter(range(last, -1000, -1))

        def fail(left=countdown):
            if next(left) <= 0:
                raise fault

        with monkeypatch.context() as patch:
            disturb(patch, fail)
            assert "Traceback" not in run(status=1)
        assert_valid(out)
        run()
        assert contents(out) == expected


def test_every_shard_is_on_the_disk_before_the_manifest_names_it(snvc, data, out, monkeypatch):
    synced, fsync = set(), os.fsync

    def note(descriptor):
        if not (out / "manifest.json").exists():
            synced.add(os.fstat(descriptor).st_ino)
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", note)
    snvc("build", "--data", data, "--out", out)
    shards = {shard.stat().st_ino for shard in out.glob("data/**/*.parquet")}
    assert shards and shards <= synced
