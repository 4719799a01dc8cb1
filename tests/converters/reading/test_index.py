import random
import tracemalloc

import pytest
from msgspec import Raw

from converters.io.folder import Folder
from converters.reading.indexing import buckets
from converters.reading.indexing.entries import unpack
from converters.reading.indexing.index import Index, unit_count
from corpus.errors import Drop, Unreadable
from tests.support.files import write


@pytest.fixture
def folder(tmp_path):
    return Folder(str(tmp_path))


def filled(folder, keys, limit=None):
    """Each entry has three attachments, which come in no order among those of the others."""
    made, rng = Index(folder, limit), random.Random(0)
    made.share(["cat"])
    for turn in range(3):
        joins = rng.sample(keys, len(keys))
        made.attach_all(joins, (f"{key}:{turn}" for key in joins))
        for key in keys if turn == 1 else ():
            made.add(key, {"own": key})
    return list(made.units())


def contents(units):
    return {e.key: e.attached(str) for unit in units for e in unpack(unit.payload)[0]}


KEYS = [f'é "{number}",' for number in range(3000)]


def test_any_text_can_be_a_join_or_a_record(folder):
    keys = ["a\0b", "\0", "", '"],', "a\nb"]
    assert contents(filled(folder, keys)) == {key: [f"{key}:{n}" for n in range(3)] for key in keys}


def test_spilling_to_disk_changes_nothing(folder, monkeypatch):
    in_memory = filled(folder, KEYS)
    monkeypatch.setattr(buckets, "RUN_BYTES", 20_000)
    monkeypatch.setattr(buckets, "SPILL_BYTES", 50_000)
    assert filled(folder, KEYS) == in_memory
    assert contents(in_memory) == {key: [f"{key}:{turn}" for turn in range(3)] for key in KEYS}
    assert len(in_memory) == 4 and sum(unit.size for unit in in_memory) == 3000
    entry = unpack(in_memory[0].payload)[0][0]
    assert (entry.record(dict), entry.shared(list)) == ({"own": entry.key}, ["cat"])


def test_memory_does_not_grow_with_the_annotations(folder, monkeypatch):
    monkeypatch.setattr(buckets, "RUN_BYTES", 1 << 18)
    monkeypatch.setattr(buckets, "SPILL_BYTES", 1 << 19)
    made, record = Index(folder), "x" * 10_000
    tracemalloc.start()
    try:
        for key in KEYS:
            made.add(key, cost=100)
            made.attach(key, record)
        total = sum(len(unit.payload) for unit in made.units())
        assert tracemalloc.get_traced_memory()[1] < total / 10
    finally:
        tracemalloc.stop()


def test_a_new_item_changes_one_unit(folder):
    def units(keys):
        made = Index(folder)
        for key in keys:
            made.add(key)
        return set(made.units())

    assert len(units(["new", *KEYS]) - units(KEYS)) == 1


def test_a_changed_file_changes_its_unit(tmp_path):
    def payload(content):
        write(tmp_path / "mask.png", content)
        made = Index(Folder(str(tmp_path)))
        made.attach("a", 1, ["mask.png"])
        return next(made.units()).payload

    assert payload("1") != payload("12")


def test_a_limit_makes_no_orphans(folder):
    (unit,) = filled(folder, KEYS, limit=5)
    assert set(contents([unit])) == set(KEYS[:5]) and unpack(unit.payload)[1] == {}


def test_orphans_repeats_and_losses(folder):
    made = Index(folder)
    for key, record in (("same", 1), ("same", 1), ("clash", 1), ("clash", 2)):
        made.add(key, record)
    made.add("lost", lost=Unreadable("image_missing", "lost.jpg"))
    made.attach_all(["nobody", "nobody", "same", "same"], [1, 2, 5, "five"])
    entries, orphans = unpack(next(made.units()).payload)
    assert orphans == {"nobody": 2}
    assert [(entry.key, type(entry.drop()), entry.loss and entry.loss[1]) for entry in entries] == [
        *[("clash", Unreadable, "ambiguous_id")] * 2,
        ("lost", Unreadable, "image_missing"),
        ("same", type(None), None),
        ("same", Drop, "listed_twice"),
    ]
    good, bad = entries[3].attached(int)
    assert (good, bad.reason) == (5, "malformed_annotation")


@pytest.mark.parametrize(
    ("items", "cost", "units"),
    [
        (1, 1, 1),
        (1025, 1025, 2),
        (16_384, 16_384, 16),
        (118_000, 118_000, 64),
        (4_400_000, 4_400_000, 512),
        (10**9, 10**9, 1024),
        (100, 100 * 8192, 1024),
    ],
)
def test_units_grow_with_the_source_but_costly_items_stay_apart(items, cost, units):
    assert unit_count(items, cost) == units


@pytest.mark.parametrize("limit", [None, 1])
def test_a_bulk_comes_back_apart_from_its_record(folder, limit):
    bulks = [b"", b"[]", *(b"[\n%b1]" % (b"1," * count) for count in (200, 40_000))]
    made = Index(folder, limit)
    made.add("a")
    made.attach_all(["a"] * 4, range(4), map(Raw, bulks))
    made.attach("a", 4)
    (entry,), _ = unpack(next(made.units()).payload)
    assert entry.attached(int) == [0, 1, 2, 3, 4]
    assert [*map(bytes, entry.bulks())] == [*bulks, b""]


@pytest.mark.parametrize("seed", range(10))
def test_every_way_to_attach_keeps_records_bulks_and_files_together(folder, seed, monkeypatch):
    monkeypatch.setattr(buckets, "RUN_BYTES", 3000)
    monkeypatch.setattr(buckets, "SPILL_BYTES", 5000)
    rng, keys = random.Random(seed), [*KEYS[:30], "", "\0", "7"]
    made, expected = Index(folder, admits=lambda path: path != "7"), {key: [] for key in keys}
    for key in keys[1:]:
        made.add(key, files=[key if key == "7" else "a.jpg"])
    for turn in range(200):
        key, way = rng.choice(keys), rng.randrange(4)
        if way == 0:
            made.attach(key, turn, [f"{turn}.png"])
            expected[key].append((turn, b"", f"{turn}.png"))
        elif way == 1:
            made.attach_many(key, records := ["\0"] * rng.randrange(3))
            expected[key] += [(one, b"", None) for one in records]
        else:
            joins, bulks = rng.choices(keys, k=3), [b"[%d]" % rng.randrange(999) for _ in range(3)]
            made.attach_all(joins, [turn] * 3, map(Raw, bulks) if way == 2 else None)
            for join, bulk in zip(joins, bulks, strict=True):
                expected[join].append((turn, bulk * (way == 2), None))
    (unit,) = made.units()
    entries, orphans = unpack(unit.payload)
    assert orphans == {keys[0]: len(expected[keys[0]])} and len(entries) == len(keys) - 2
    for entry in entries:
        own = zip(entry.attached(object), map(bytes, entry.bulks()), strict=True)
        assert list(own) == [one[:2] for one in expected[entry.key]]
        assert list(entry.attached_files) == [(f, None) for *_, f in expected[entry.key] if f]
