"""Gradient-boosted trees, as an analyst would train them to fill in open cells."""

import lightgbm
import numpy as np
from numpy.typing import NDArray

from bench.peers.nearest_neighbours import Integers

MASKED_ROWS = 30_000
MOST_ROUNDS = 60
# Without the last two, a rare value's first trees overshoot and never recover.
SETTINGS = {
    "objective": "multiclass",
    "learning_rate": 0.2,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
    "lambda_l2": 1,
    "max_delta_step": 4,
}


def masked(rows: Integers, is_known: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Open cells are a category of their own, 0."""
    return ((rows.astype(np.float32) + 1) * is_known).astype(np.float32)


class BoostedTrees:
    """A LightGBM classifier for each attribute, on orders with a random share of cells opened."""

    def __init__(self, history: Integers) -> None:
        random = np.random.default_rng(0)
        # The last tenth of the orders says when to stop.
        sides = np.split(random.permutation(history), [len(history) * 9 // 10])
        sizes = (MASKED_ROWS, MASKED_ROWS // 10)
        samples = [
            side[np.arange(size) % len(side)] for side, size in zip(sides, sizes, strict=True)
        ]
        cells = [
            masked(rows, random.random(rows.shape) < random.random((len(rows), 1)))
            for rows in samples
        ]
        self.boosters = []
        for attribute in range(history.shape[1]):
            train, check = (
                lightgbm.Dataset(
                    np.delete(own, attribute, axis=1),
                    rows[:, attribute],
                    categorical_feature=list(range(history.shape[1] - 1)),
                )
                for own, rows in zip(cells, samples, strict=True)
            )
            self.boosters.append(
                lightgbm.train(
                    SETTINGS | {"num_class": max(2, int(history[:, attribute].max()) + 1)},
                    train,
                    MOST_ROUNDS,
                    valid_sets=[check],
                    callbacks=[lightgbm.early_stopping(3, verbose=False)],
                )
            )

    def guess(self, rows: Integers, is_known: NDArray[np.bool_]) -> Integers:
        """Gives each open cell its likeliest value, for all rows at once."""
        guesses, cells = rows.copy(), masked(rows, is_known)
        for attribute, booster in enumerate(self.boosters):
            own = np.flatnonzero(~is_known[:, attribute])
            chances = booster.predict(np.delete(cells[own], attribute, axis=1), num_threads=1)
            guesses[own, attribute] = np.argmax(chances, axis=1)
        return guesses
