from importlib.resources import files
from string import Formatter

import pytest

from corpus import tasks
from templates import picker

TASKS = sorted(file.name.removesuffix(".yaml") for file in (files("templates") / "pools").iterdir())
POOLS = [(task, pool) for task in TASKS for pool in picker.pools(task)]


def slots(template):
    return frozenset(name for _, name, _, _ in Formatter().parse(template) if name is not None)


def test_every_pool_file_belongs_to_a_task():
    assert set(TASKS) <= {*tasks.NAMES, "shared"}


@pytest.mark.parametrize(("task", "pool"), POOLS)
def test_a_pool_has_ten_distinct_templates_with_the_same_slots(task, pool):
    options = picker.pools(task)[pool]
    assert len({option.casefold() for option in options}) == len(options) >= 10
    assert len({slots(option) for option in options}) == 1


def test_every_template_can_be_drawn_and_slot_text_stays_text():
    count = len(picker.pools("bbox")["instruction"])
    drawn = {one % {"phrases": "{0}%s"} for one in picker.fillable("bbox", {})["instruction"]}
    assert len(drawn) == count
    assert all("{0}%s" in text for text in drawn)


def test_a_users_template_keeps_its_percent_signs_and_braces():
    own = {"bbox": {"instruction": ["100% of {phrases}, as {{x}} or %(x)s."]}}
    (template,) = picker.fillable("bbox", own)["instruction"]
    assert template % {"phrases": "cats"} == "100% of cats, as {x} or %(x)s."
