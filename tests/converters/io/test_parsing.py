import random

import pytest

from converters.io.parsing import floats

SPELLINGS = [
    ".5",
    "5.",
    "+1",
    "007",
    "1e999",
    "-inf",
    "1E-3",
    "0.1000000000000000055511151",
    "9" * 25,
]


def test_numbers_are_those_that_float_reads():
    rng = random.Random(0)
    for _ in range(2000):
        numbers = [rng.uniform(-1, 1) * 10 ** rng.randrange(-9, 9) for _ in range(4)]
        texts = [f"{one:.{rng.randrange(20)}{rng.choice('feg')}}" for one in numbers]
        texts += rng.sample(SPELLINGS, rng.randrange(2))
        assert floats(texts) == list(map(float, texts))


@pytest.mark.parametrize("text", ["", "1,5", "true", "null", "0x10", "1.2.3", "1_0"])
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError):
        floats(["1", text])
