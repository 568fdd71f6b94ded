"""The stored fact-checks, ready to match. Importing this loads SciPy, so it waits until there is work for it."""

import threading
from collections.abc import Iterator, Sequence

import numpy as np

from aggregator.grouping import model as grouping
from review.factchecks import model, queries
from review.factchecks.claims import Claim
from review.factchecks.comparing import LEAST_LIKENESS
from review.factchecks.index import Entry, Index
from review.factchecks.models import FactCheck

# Bounds each process's memory. Past it, those that arrived first are no longer matched.
MOST = 50_000

_loading = threading.Lock()
_loaded: dict[queries.Version, "Library"] = {}


class Library:
    def __init__(self, version: queries.Version) -> None:
        self.version = version
        rows = FactCheck.objects.filter(hidden=False).order_by("-pk").values_list(*Entry._fields)[:MOST]
        self._index = Index(map(Entry._make, rows.iterator()), grouping.current().lexicon)

    def match(self, claims: Sequence[Claim], close_only: bool = False) -> Iterator[list[model.Hit]]:
        return model.current().match(self._index, claims, close_only)

    def may_match(self, claims: Sequence[Claim], pks: Sequence[int]) -> list[bool]:
        """For each claim, whether any of these fact-checks is like enough to be worth comparing."""
        readings = self._index.read([*claims, *(Claim(claim.headline) for claim in claims)])
        likeness = self._index.likeness(readings, np.flatnonzero(np.isin(self._index.pks, pks)))
        either = np.maximum(likeness[: len(claims)], likeness[len(claims) :])
        return [bool(best > LEAST_LIKENESS) for best in either.max(axis=1, initial=0)]


def current() -> Library:
    """Call it for every batch: it is cheap, and notices any change."""
    with _loading:
        if (version := queries.version()) not in _loaded:
            _loaded.clear()
            _loaded[version] = Library(version)
        return _loaded[version]
