"""However a file is cut, its excerpts give what a plain parse gives, or one of them is refused."""

import csv
import io
import json
import random

import pytest
from msgspec.structs import replace

from converters.io import cutting, json_stream
from converters.io.excerpts import Excerpt
from converters.io.folder import Folder
from converters.io.parsing import UTF8, read_lines
from converters.io.tables import read_rows
from corpus.errors import Drop, InputError
from tests.support.files import write

TRAPS = ['},{"a":1}', '}, {"b": 2}, {', "]}", '\\"},{', "\\", '"', "[[", "é字", "\ufeff", "},{},{"]
MEMBERS = {"a": "annotations", "b": "images"}


def value(rng, depth, traps):
    kind = rng.randrange(5 if depth else 2)
    if kind < 2:
        return "".join(rng.choices(TRAPS, k=2)) if kind else rng.randrange(100)
    if kind == 2:
        return [value(rng, depth - 1, traps) for _ in range(rng.randrange(3))]
    keys = "abx" if traps else "xy"
    objects = [{rng.choice(keys): value(rng, depth - 1, traps)} for _ in range(rng.randint(1, 3))]
    return objects if kind == 3 else objects[0]


def json_file(rng, traps):
    """With `traps`, nested objects and other members look like the records of MEMBERS."""

    def records(mark):
        listed = ([(mark, n), ("v", value(rng, 3, traps))] for n in range(rng.randrange(25)))
        return [dict(rng.sample(pairs, 2)) for pairs in listed]

    members = [(name, records(mark)) for mark, name in MEMBERS.items()]
    members += [("other", records("a" if traps else "x")), ("info", {"x": records("x")}), ("n", 1)]
    text = json.dumps(
        dict(rng.sample(members, len(members))),
        indent=rng.choice([None, None, 0, 2, "\t"]),
        separators=rng.choice([(",", ":"), (", ", ": "), (" , ", " : ")]),
        ensure_ascii=rng.random() < 0.5,
    )
    return (
        rng.choice(["", "\ufeff", " \n"]) + text.replace("\n", rng.choice(["\n", "\r\n"]))
    ).encode()


def member_of(record):
    return next((name for mark, name in MEMBERS.items() if mark in record), None)


def joined(folder, excerpts, shapes):
    """The object that the excerpts give together, or None if one is refused."""
    whole = {}
    try:
        for one in excerpts:
            for key, piece in json_stream.pieces(folder, one.path, UTF8, shapes, one):
                part = json.loads(piece) if isinstance(piece, bytes) else piece
                if isinstance(part, list):
                    whole[key] = whole.get(key, []) + part
                else:
                    whole[key] = whole.get(key, {}) | part if isinstance(part, dict) else part
    except (Drop, InputError, json.JSONDecodeError):
        return None
    return whole


@pytest.mark.parametrize("traps", [False, True])
def test_guessed_cuts_of_json(traps, tmp_path, monkeypatch):
    rng, outcomes = random.Random(0), []
    for _ in range(80):
        monkeypatch.setattr(cutting, "JSON_BYTES", rng.choice([150, 500]))
        monkeypatch.setattr(json_stream, "BLOCK_BYTES", rng.choice([100, 1 << 18]))
        write(tmp_path / "a.json", content := json_file(rng, traps))
        folder = Folder(str(tmp_path))
        if len(excerpts := cutting.cut_json(folder, ["a.json"], UTF8, member_of)) > 1:
            found = joined(folder, excerpts, rng.choice([{}, {"annotations": list[dict]}]))
            assert found in (None, json.loads(content))
            outcomes.append(found is not None)
    assert len(outcomes) > 50
    assert not all(outcomes) if traps else all(outcomes)


def test_only_a_cut_between_two_records_of_the_named_member_is_accepted(tmp_path):
    rng, accepted, refused = random.Random(1), 0, 0
    for _ in range(8):
        write(tmp_path / "a.json", content := json_file(rng, True))
        folder, plain = Folder(str(tmp_path)), json.loads(content)
        for member in ("annotations", "images", "other", "info"):
            before = accepted
            for seam in cutting._SEAM.finditer(content.decode("latin-1")):
                first = Excerpt("a.json", "", 0, seam.start() + 1, False, ends_in=member)
                second = Excerpt("a.json", "", seam.end(), len(content), True, starts_in=member)
                found = joined(folder, [first, second], {})
                assert found in (None, plain)
                accepted, refused = accepted + bool(found), refused + (not found)
            assert accepted - before == (member != "info") * max(len(plain[member]) - 1, 0)
    assert refused > accepted > 100


def test_lines_keep_their_numbers(tmp_path, monkeypatch):
    rng = random.Random(2)
    for _ in range(60):
        monkeypatch.setattr(cutting, "LINES_BYTES", rng.randint(1, 30))
        words = ["{}", "é字", "\ufeff", " ", "\n", "\n", "\r\n", "\r", "\u2028", "\x0c"]
        write(tmp_path / "a.jsonl", content := "".join(rng.choices(words, k=90)).encode())
        folder = Folder(str(tmp_path))
        excerpts = cutting.cut_lines(folder, ["a.jsonl"], UTF8)
        lines = content.decode(UTF8).replace("\r\n", "\n").replace("\r", "\n").split("\n")
        plain = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
        assert len(excerpts) > 1
        assert [x for one in excerpts for x in read_lines(folder, one.path, UTF8, one)] == plain


def test_a_cut_inside_a_quoted_cell_is_refused(tmp_path, monkeypatch):
    rng, outcomes = random.Random(3), []
    for _ in range(100):
        monkeypatch.setattr(cutting, "LINES_BYTES", rng.randint(20, 60))
        cells = ["a", "b,c", 'd"', '""', "é"] * 8 + rng.choice([[], ["e\nf", "\n", '"\n\n"']])
        rows = [["x", *rng.choices(cells, k=2)] for _ in range(30)]
        csv.writer(text := io.StringIO(), lineterminator=rng.choice(["\n", "\r\n"])).writerows(rows)
        write(tmp_path / "a.csv", text.getvalue().encode(rng.choice(["utf-8", UTF8])))
        folder = Folder(str(tmp_path))
        excerpts = cutting.cut_lines(folder, ["a.csv"], UTF8)
        try:
            found = [row for one in excerpts for row in read_rows(folder, "a.csv", excerpt=one)]
        except Drop:
            assert any("\n" in cell for row in rows for cell in row)
            found = None
        else:
            assert [cells for _, cells in found] == rows
            assert found == list(read_rows(folder, "a.csv"))
        outcomes.append(found is not None)
    assert 50 < sum(outcomes) < 90


def test_what_must_be_read_from_its_start_is_not_cut(tmp_path, monkeypatch):
    monkeypatch.setattr(cutting, "LINES_BYTES", 4)
    for name, content in {"a.jsonl": "{}\n" * 9, "b.json": "[\n" + "{},\n" * 9 + "{}]"}.items():
        write(tmp_path / name, content.encode())
    write(tmp_path / "c.gz", b"{}\n" * 9)
    folder = Folder(str(tmp_path))
    excerpts = cutting.cut_lines(folder, ["a.jsonl"], UTF8)
    assert excerpts[-1] == replace(excerpts[0], start=24, end=27, last=True, lines_before=8)
    for paths, encoding in (["a.jsonl"], "utf-16"), (["b.json"], UTF8), (["a.jsonl", "c.gz"], UTF8):
        assert cutting.cut_lines(folder, paths, encoding) == []
