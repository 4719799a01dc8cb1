import random

import numpy as np

from corpus.rng import Rng, Rngs


def test_a_column_draws_what_each_generator_would():
    chooser = random.Random(0)
    for seed in (0, -3, 2**63, 2**70 + 1):
        names = [f"é/{number}" for number in range(50)]
        column, each = Rngs(seed, names), [Rng(seed, name) for name in names]
        for _ in range(20):
            rows = np.array(chooser.sample(range(50), chooser.randrange(50)), int)
            bounds = [chooser.randrange(1, 1000) for _ in rows]
            below = [each[row].below(bound) for row, bound in zip(rows, bounds, strict=True)]
            assert column.below(np.array(bounds, int), rows).tolist() == below
            assert column.chance(0.3, rows).tolist() == [each[row].chance(0.3) for row in rows]
        assert column.one(7).pick(names, 5) == each[7].pick(names, 5)
