"""Nearest neighbours in NumPy: the past orders with the fewest mismatches all vote."""

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer]


class NearestNeighbours:
    """Rows are small integers. Equal rows are merged and stored by column, for speed.

    Mismatches are added up in the narrowest type, not in NumPy's default 64 bits.
    """

    def __init__(self, history: Integers) -> None:
        products, orders = np.unique(history, axis=0, return_counts=True)
        self.columns = np.ascontiguousarray(products.T)
        self.orders = orders.astype(np.float64)
        self.distance_type = np.min_scalar_type(len(self.columns))

    def distances(self, attributes: Integers, values: Integers) -> Integers:
        mismatches = self.columns[attributes] != values[:, None]
        distances: Integers = mismatches.sum(axis=0, dtype=self.distance_type)
        return distances

    def vote(self, distances: Integers, attribute: int) -> int:
        nearest = np.flatnonzero(distances == distances.min())
        return int(np.bincount(self.columns[attribute][nearest], self.orders[nearest]).argmax())

    def complete(self, attributes: Integers, values: Integers) -> Integers:
        """Copies the open values from the best seller among the nearest products."""
        distances = self.distances(attributes, values)
        nearest = np.flatnonzero(distances == distances.min())
        product: Integers = self.columns[:, nearest[self.orders[nearest].argmax()]].copy()
        product[attributes] = values
        return product
