"""The evidence that two stories are one, kept up to date as stories are joined."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from aggregator.grouping.model import Array
from aggregator.grouping.profiles import COLUMNS, NAME, NUMBER, WORD, Profiles, row_norms, unit

EVIDENCE = ("meaning", "words", "names", "numbers", "any terms", "other names", "other numbers", "length", "crowding")
# The first few are likenesses, which time and a story's looseness wear down.
LIKENESSES = 5

DAY = 86_400
WINDOW = 3 * DAY
# The share of a likeness that is left at the window's edge.
LEFT_AT_EDGE = 0.6
# 0 compares stories by their centres, which lets a big one swallow its whole subject; 1 by their average pair.
LOOSENESS = 0.25
# Stories whose meanings are this close are on one subject.
SAME_SUBJECT = 0.5
# Without a limit, a story's own fragments would crowd it ever further apart.
MOST_CROWDING = 2


def in_context(profiles: Profiles) -> Profiles:
    """Discounts what the window's stories share: in a week of war, the war's name tells none from another."""
    terms = profiles.terms
    present = np.zeros(COLUMNS, bool)
    present[terms.indices] = True
    columns = np.flatnonzero(present)
    places = np.empty(COLUMNS, np.int32)
    places[columns] = np.arange(len(columns))
    indices = places[terms.indices]
    # Padded, so that in a near-empty window a shared term is not taken for a common one.
    stories = len(profiles) + 200
    discount = np.log(stories / np.bincount(indices)) / np.log(stories)
    weights = terms.data * discount.astype(np.float32)[indices]
    # Columns are renumbered to those in use, keeping the bits that give a term's kind.
    shape = len(profiles), 4 * len(columns) + 4
    weighted = sparse.csr_array((weights, indices * 4 + terms.indices % 4, terms.indptr), shape=shape)
    weighted.data *= np.repeat(row_norms(terms) / row_norms(weighted), np.diff(terms.indptr))
    return replace(profiles, terms=weighted)


def crowding(profiles: Profiles, stories: Array) -> Array:
    """Grows with the number of `stories` (meanings) on each profile's subject. Among many, a likeness says less."""
    near = np.count_nonzero(unit(profiles.meanings) @ unit(stories).T > SAME_SUBJECT, axis=1)
    found: Array = np.log(np.minimum(near, MOST_CROWDING) + 2, dtype=np.float32)
    return found


class Comparison:
    """Holds every pair's dot products. Profiles are sums, so joining two stories only adds their rows."""

    def __init__(self, profiles: Profiles, crowds: Array) -> None:
        kinds = [_of_kind(profiles.terms, kind) for kind in (WORD, NAME, NUMBER)]
        products = [profiles.meanings @ profiles.meanings.T, *((terms @ terms.T).toarray() for terms in kinds)]
        self.products = np.stack(products).astype(np.float32, copy=False)
        self.counts, self.lengths = profiles.counts.copy(), profiles.lengths.copy()
        self.days = ((profiles.moments - profiles.moments[0]) / DAY).astype(np.float32)
        self.pinned, self.editions = profiles.pinned.copy(), profiles.editions.T.copy()
        self.outlets, self.crowds = profiles.outlets.copy(), crowds.copy()
        self.traits = self._traits(np.einsum("kii->ki", self.products), self.counts)

    def join(self, kept: int, gone: int) -> None:
        self.products[:, kept] += self.products[:, gone]
        self.products[:, kept, kept] += self.products[:, kept, gone]
        self.products[:, :, kept] = self.products[:, kept]
        self.counts[kept] += self.counts[gone]
        for mean in (self.days, self.lengths, self.crowds):
            mean[kept] += (mean[gone] - mean[kept]) * self.counts[gone] / self.counts[kept]
        self.outlets[kept] *= self.outlets[kept] == self.outlets[gone]
        self.pinned[kept] |= self.pinned[gone]
        self.editions[:, kept] = np.maximum(self.editions[:, kept], self.editions[:, gone])
        self.traits[:, kept] = self._traits(self.products[:, kept, kept], self.counts[kept])

    def evidence(self, rows: slice) -> Array:
        """For each of EVIDENCE, a table of these stories against all."""
        pairs = self.traits[:, rows, None] * self.traits[:, None]
        found = np.empty((len(EVIDENCE), *pairs.shape[1:]), np.float32)
        found[0] = self.products[0, rows] * pairs[0]
        found[1:4] = self.products[1:, rows] * pairs[1]
        found[4] = np.sqrt(found[1:4].sum(axis=0))
        found[:LIKENESSES] *= 1 - (1 - LEFT_AT_EDGE) * np.minimum(self._gaps(rows), 1) ** 2
        found[5:7] = pairs[4:] * np.maximum(1 - 2 * self.products[2:, rows] / np.sqrt(pairs[2:4] + 1e-9), 0)
        found[8] = (self.crowds[rows, None] + self.crowds) * np.maximum(1 - found[4], 0)
        found[7] = np.minimum(self.lengths[rows, None], self.lengths)
        return found

    def one_outlet(self, rows: slice) -> Array:
        same: Array = (self.outlets[rows, None] == self.outlets) & (self.outlets > 0)
        return same

    def barred(self, rows: slice) -> Array:
        """Pairs that stay apart however alike they read."""
        barred: Array = (self._gaps(rows) > 1) | (self.pinned[rows, None] & self.pinned)
        for named in self.editions:
            if named[rows].any():
                barred |= (named[rows, None] != named) & (named[rows, None] > 0) & (named > 0)
        return barred

    def _gaps(self, rows: slice) -> Array:
        gaps: Array = np.abs(self.days[rows, None] - self.days) * (DAY / WINDOW)
        return gaps

    @staticmethod
    def _traits(squares: Array, counts: Array) -> Array:
        """What to scale a story's meaning and terms by, and how much of its terms are names and numbers."""
        meaning, terms = np.sqrt(squares[0] + 1e-9), np.sqrt(squares[1:].sum(axis=0) + 1e-9)
        scales = [(norm / counts) ** LOOSENESS / norm for norm in (meaning, terms)]
        return np.array([*scales, *squares[2:], *(np.sqrt(squares[2:]) / terms)], np.float32)


def _of_kind(terms: sparse.csr_array, kind: int) -> sparse.csr_array:
    chosen = terms.copy()
    chosen.data[chosen.indices % 4 != kind] = 0
    chosen.eliminate_zeros()
    return chosen
