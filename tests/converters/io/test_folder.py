import os
import unicodedata

import fsspec
import pytest

from converters.io.folder import IMAGE_SUFFIXES, Folder
from corpus.errors import Drop, Unreadable
from corpus.files import store
from tests.support.files import write

NFC, NFD = (unicodedata.normalize(form, "Thé noir") for form in ("NFC", "NFD"))


@pytest.fixture(params=["local", "remote"])
def holding(request, tmp_path):
    """The source `pets` with these files, each of which holds its own name."""
    url = str(tmp_path) if request.param == "local" else f"memory://{tmp_path.name}"
    filesystem, root = fsspec.url_to_fs(url, auto_mkdir=True)

    def make(*names):
        for name in names:
            filesystem.pipe(os.path.normpath(f"{root}/pets/{name}"), name.encode())
        return Folder(url, "pets")

    yield make
    filesystem.rm(root, recursive=True)


def test_patterns_and_what_they_capture(holding):
    folder = holding("img/b.JPG", "img/a.png", "img/x/y/c.jpg", "img/a.txt", "[1] (2).jpg")
    found = [(match.path, match.key) for match in folder.match("IMG/**/*", IMAGE_SUFFIXES)]
    assert found == [("img/a.png", "a"), ("img/b.JPG", "b"), ("img/x/y/c.jpg", "x/y/c")]
    assert folder.paths(["absent/*", "*/*/", "*"]) == ["img/x"]
    assert folder.paths(["[1] (*).jpg"]) == ["[1] (2).jpg"]


def test_a_pattern_finds_one_file_among_many_and_all_in_order(holding):
    names = [f"img/{number:03}.txt" for number in range(600)]
    folder = holding(*names, "img/lone.jpg", "img/.hidden.png", "img/folder.png/a")
    assert not folder.has("img/*.png") and not folder.has("absent/*")
    for pattern in ("img/*.jpg", "**/LONE.jpg", "img/*.txt", "img/*.png/"):
        assert holding().has(pattern)
    assert folder.paths(["img/*.txt"]) == names


def test_clutter_is_never_listed(holding):
    folder = holding("a.jpg", "._a.jpg", ".DS_Store", "__MACOSX/a.jpg", "Thumbs.db", ".git/a.jpg")
    assert folder.paths(["**"]) == ["a.jpg"]


@pytest.mark.parametrize("stored", [NFC, NFD])
@pytest.mark.parametrize("asked", [NFC, NFD, NFC.upper()])
def test_a_name_is_found_in_any_case_and_unicode_form(holding, stored, asked):
    path = f"{stored}/{stored}.JPG"
    folder = holding(path)
    for name in (f"{asked}/{asked}.jpg", f"{asked}\\{asked}.jpg", f"./{asked}//x/../{asked}.jpg"):
        assert folder.locate(["other", ""], name) == path
    assert folder.paths([f"{asked}/*.jpg"]) == [path]


def test_two_spellings_are_never_guessed_between(holding):
    folder = holding("ab.jpg", "AB.jpg")
    assert folder.read(folder.locate([""], "AB.jpg")) == b"AB.jpg"
    assert not folder.exists(folder.locate([""], "Ab.jpg"))


@pytest.mark.parametrize("directory", ["", "img", "/pets/img"])
@pytest.mark.parametrize(
    "name",
    [
        "../../farm/a.jpg",
        "..\\..\\farm\\a.jpg",
        "x/../../../a.jpg",
        "/farm/a.jpg",
        "C:\\a.jpg",
        "a\0",
    ],
)
def test_a_name_that_leaves_the_source(holding, directory, name):
    with pytest.raises(Drop, match="path_outside_source"):
        holding("img/a.jpg", "../farm/a.jpg").locate([directory], name)


def test_a_name_may_climb_within_the_source_and_a_declaration_may_name_another(holding):
    folder = holding("img/a.jpg", "../farm/b.jpg")
    assert folder.link(folder.locate(["labels"], "../img/a.jpg")) == "pets/img/a.jpg"
    assert folder.link(folder.locate(["/farm"], "b.jpg")) == "farm/b.jpg"


@pytest.mark.parametrize("name", ["b.jpg", "img", "img/a.jpg/b.jpg", "x" * 300 + "/" + "y" * 300])
def test_what_is_not_a_file_is_missing(tmp_path, name):
    write(tmp_path / "pets/img/a.jpg", "a")
    folder = Folder(str(tmp_path), "pets")
    for read in (folder.read, folder.head):
        with pytest.raises(Unreadable, match="_missing: pets/"):
            read(folder.locate([""], name))


def test_links_are_followed_but_not_in_circles(tmp_path):
    write(tmp_path / "elsewhere/a.jpg", "a")
    (tmp_path / "pets/img").mkdir(parents=True)
    links = {
        "pets/img/linked": "../../elsewhere",
        "pets/img/b.jpg": "../../elsewhere/a.jpg",
        "pets/img/up": "..",
        "elsewhere/back": "../pets/img",
        "pets/img/self.jpg": "self.jpg",
        "pets/img/broken.jpg": "absent.jpg",
    }
    for link, target in links.items():
        (tmp_path / link).symlink_to(target)
    folder = Folder(str(tmp_path), "pets")
    assert folder.paths(["**"]) == ["img/b.jpg", "img/linked/a.jpg"]
    assert folder.read("img/linked/a.jpg") == b"a"
    for name in ("self.jpg", "broken.jpg", "self.jpg/a.jpg"):
        with pytest.raises(Unreadable, match="image_missing"):
            folder.head(folder.locate(["img"], name))


def test_a_fault_of_storage_is_not_a_missing_file(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise TimeoutError

    with monkeypatch.context() as patch, pytest.raises(TimeoutError):
        patch.setattr(os, "open", fail)
        Folder(str(tmp_path)).head("a.jpg")


def test_digests_follow_the_folders_that_were_read(tmp_path):
    def digests():
        folder = Folder(str(tmp_path), watch=True)
        folder.read("labels/a.txt")
        return folder.digests

    write(tmp_path / "labels/a.txt", "1")
    before = digests()
    write(tmp_path / "other/a.txt", "1")
    assert digests() == before
    write(tmp_path / "labels/a.txt", "12")
    assert digests() != before


@pytest.mark.parametrize("patience", [-1, 60], ids=["slow", "quick"])
def test_each_file_gets_its_own_stamp_on_any_disk(patience, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "_SLOW_STAT_SECONDS", patience)
    for length in range(100):
        (tmp_path / str(length)).write_bytes(bytes(length))
    watching, lazy = (Folder(str(tmp_path), watch=watch) for watch in (True, False))
    for length in range(100):
        assert watching.stamp(str(length)) == lazy.stamp(str(length))
        assert watching.stamp(str(length)).startswith(f"{length}:")
    assert watching.digests[""] == lazy.listing().digest


def test_files_that_are_read_together_are_each_their_own(tmp_path):
    contents = {"a/b/1": b"one", "a/bc/1": b"two", f"a/{tmp_path}/1": b"inside"}
    for path, content in {**contents, "1": b"outside"}.items():
        write(tmp_path / path, content)
    folder = Folder(str(tmp_path))
    for paths in (list(contents), ["a/b/1", "a/bc/1"], ["a/b/1"]):
        found = {path: ends[0] for path, _, ends in folder.quick_ends(paths, 100)}
        assert found == {path: contents[path] for path in paths}


def test_only_whole_small_files_are_held_and_each_is_given_once(tmp_path):
    contents = {"small": b"old", "cut": b"ol", "large": b"x" * 20_000}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    folder = Folder(str(tmp_path))
    folder.hold({"small": 3, "cut": 3, "large": 20_000, "absent": 1})
    for name in contents:
        (tmp_path / name).write_bytes(b"new")
    assert list(map(folder.read, [*contents, "small"])) == [b"old", b"new", b"new", b"new"]


def test_folders_of_one_root_list_a_directory_once(tmp_path):
    write(tmp_path / "pets/images/1.jpg", b"1")
    root = Folder(str(tmp_path))
    assert root.at("pets").listing("images") is root.at("pets/images").listing()
    assert root.at("pets/images").read("1.jpg") == b"1"
