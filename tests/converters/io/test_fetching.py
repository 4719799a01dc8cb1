"""What is asked of slow storage, and when. These tests count requests, and time nothing."""

import os
import random
import threading
import time

import pytest

from converters.io import fetching, prefetch
from converters.io.folder import Folder
from corpus.errors import Missing
from corpus.files import pace, scans, streams
from corpus.files.store import Store
from tests.support.archives import write_archive
from tests.support.distant import Distant, alone, distant, made
from tests.support.files import write

FILES = {
    f"{kind}/{number:03d}.{suffix}": f"{kind} {number}".encode().ljust(20_000)
    for number in range(100)
    for kind, suffix in (("rgb", "png"), ("depth", "png"), ("pose", "txt"))
}


@pytest.fixture
def planned(tmp_path, monkeypatch):
    """Gives a folder of FILES in a store, as a worker has it: with their stamps, and unlisted."""
    monkeypatch.setattr(prefetch, "_LIGHT_BYTES", 0)

    def make(suffix=None, url=distant):
        if suffix:
            write_archive(tmp_path / f"all{suffix}", FILES, 0)
        for path, content in () if suffix else FILES.items():
            write(tmp_path / path, content)
        lister = Folder(url(tmp_path))
        stamps = [(path, lister.stamp(path)) for path in FILES]
        (folder := Folder(url(tmp_path))).prefetch([*stamps, ("rgb/absent.png", None)])
        return folder

    return make


@pytest.mark.parametrize("suffix", [None, ".zip", ".tar"])
def test_each_wanted_file_costs_one_request_that_is_not_waited_for(planned, suffix):
    folder = planned(suffix)
    for path, content in FILES.items():
        if not path.startswith("depth"):
            assert folder.ends(path)[2] == len(content)
            assert folder.read(path) == folder.open(path).read() == content
    assert len(made("read")) == 200 and not alone("read")
    listings = made("ls")
    assert not made("info") and len(listings) <= 2 * bool(suffix)
    with pytest.raises(Missing):
        folder.read("rgb/absent.png")
    assert made("ls") == listings


def test_the_bytes_ahead_and_behind_stay_within_their_budgets(planned, monkeypatch):
    monkeypatch.setattr(prefetch, "AHEAD_BYTES", 400_000)
    monkeypatch.setattr(prefetch, "KEPT_BYTES", 200_000)
    folder = planned()
    for done, (path, content) in enumerate(FILES.items(), 1):
        assert folder.read(path) == content
        assert len(made("read")) - done <= 40  # A lane keeps what it took before others opened.
    assert sorted(made("read")) == sorted(set(made("read")))
    folder.read("rgb/000.png")
    assert len(made("read", "rgb/000.png")) == 2


@pytest.mark.parametrize("seed", range(3))
def test_files_come_right_in_any_order(planned, monkeypatch, seed):
    monkeypatch.setattr(prefetch, "AHEAD_BYTES", 300_000)
    monkeypatch.setattr(prefetch, "KEPT_BYTES", 300_000)
    folder, paths, draw = planned(), list(FILES), random.Random(seed)
    for place in range(0, 300, 4):
        path = paths[min(max(place + draw.randint(-40, 40), 0), 299)]
        assert folder.read(path) == FILES[path]


def test_a_large_file_is_not_fetched_whole(planned, monkeypatch, tmp_path):
    for module in (prefetch, fetching):
        monkeypatch.setattr(module, "LARGEST", 1000)
    assert planned().head("rgb/000.png") == FILES["rgb/000.png"][:16384]
    assert len(made("read")) == 1


def test_a_request_that_fails_ahead_is_made_again_in_its_turn(planned, tmp_path):
    folder = planned()
    os.rename(tmp_path / "rgb/001.png", tmp_path / "away")
    folder.read("rgb/000.png"), folder.read("rgb/002.png")
    os.rename(tmp_path / "away", tmp_path / "rgb/001.png")
    assert folder.read("rgb/001.png") == FILES["rgb/001.png"]


@pytest.mark.parametrize("slow", [False, True])
def test_a_local_disk_gets_threads_only_if_it_is_slow(planned, monkeypatch, slow):
    monkeypatch.setattr(pace, "_WAIT_SECONDS", 0.001 if slow else 60)
    folder, threads, real = planned(url=str), [], fetching._local_ends

    def noted(*given):
        threads.append(threading.current_thread())
        time.sleep(0.002 * slow)
        return real(*given)

    monkeypatch.setattr(fetching, "_local_ends", noted)
    for path in (path for path in FILES if path.startswith("rgb")):
        assert folder.ends(path) == (FILES[path][:16384], FILES[path][-64:], 20_000)
    assert len(threads) == (106 if slow else 100)
    assert threads.count(threading.current_thread()) == (6 if slow else 100)
    assert folder.read("rgb/099.png") == FILES["rgb/099.png"]


def test_sequences_are_listed_and_their_own_files_read_together(tmp_path):
    for number in range(40):
        for name in ("poses.txt", "rgb/0.png", "rgb/1.png", "flow/0.png"):
            write(tmp_path / f"scenes/{number}/{name}", b"x")
    folder = Folder(distant(tmp_path))
    sequences = [path for path in folder.paths(["scenes/*/"]) if folder.has(f"{path}/rgb/*.png")]
    assert [folder.read(f"{path}/poses.txt") for path in sequences] == [b"x"] * 40
    assert len(made("ls")) == len(set(made("ls"))) == 82 and len(made("read")) == 40
    assert not alone("read")
    assert max(crowd for kind, _, crowd in Distant.requests if kind == "ls") > 8


def test_a_sample_of_a_folder_is_fetched_together(tmp_path):
    for number in range(200):
        write(tmp_path / f"{number}.txt", b"x")
    folder = Folder(distant(tmp_path))
    for path in folder.paths(["*.txt"])[::8]:
        folder.head(path)
    assert len(made("read")) == 25 and alone("read") == 2


def test_a_command_lists_a_source_once_but_its_output_afresh(tmp_path):
    write(tmp_path / "data/a", b"")
    write(tmp_path / "out/a", b"")
    url = distant(tmp_path)
    with scans.remembered(f"{url}/out"):
        for _ in range(3):
            assert Folder(f"{url}/data").exists("a") and Folder(f"{url}/out").exists("a")
    assert (len(made("ls", "data")), len(made("ls", "out"))) == (1, 3)


def test_a_remote_file_is_streamed_ahead_and_read_at_any_place(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "_FIRST_BYTES", 1000)
    monkeypatch.setattr(streams, "_BLOCK_BYTES", 20_000)
    content, draw = os.urandom(1_000_000), random.Random(0)
    store = Store(distant(write(tmp_path / "large", content)))
    with streams.open_file(store, store.root, len(content), ahead=200_000) as file:
        assert b"".join(iter(lambda: file.read(3000), b"")) == content
        assert len(made("read")) < 70
        for _ in range(60):
            start, count = draw.randrange(len(content) + 9), draw.choice([1, 5000, 70_000])
            file.seek(start)
            assert file.read(count) == content[start : start + count]
    distant(tmp_path)
    with streams.open_file(store, store.root, len(content)) as file:
        file.seek(500_000)
        assert file.read(100) == content[500_000:500_100] and len(made("read")) == 1
    write(tmp_path / "large", content[:50])
    with pytest.raises(OSError, match="changed while"):
        streams.open_file(store, store.root, len(content)).read()


def test_images_are_on_their_way_while_the_first_label_is_awaited(planned):
    folder = planned()
    assert not list(folder.quick_ends([path for path in FILES if path.startswith("rgb")], 4096))
    folder.read("pose/000.txt")
    assert len(made("read", ".png")) == 100


def test_a_large_file_that_detection_samples_is_not_fetched_whole(tmp_path):
    paths = [f"{number}.json" for number in range(3)]
    for path in paths:
        write(tmp_path / path, bytes(2 * fetching.SMALL))
    folder = Folder(distant(tmp_path))
    folder.will_sample(paths)
    assert not any(folder.head(paths[0]))
    assert set(made("read")) == {f"{tmp_path}/0.json"}
