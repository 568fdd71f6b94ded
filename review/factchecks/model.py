"""What matching has learned: how to order a claim's candidates, and which are close enough to show."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from django.conf import settings
from scipy.special import expit

from aggregator.batches import batched
from aggregator.grouping.model import Array
from review.factchecks.claims import Claim
from review.factchecks.comparing import LEAST_LIKENESS, Candidates, candidates
from review.factchecks.index import Index

FILE_NAME = "matching.json"
SHIPPED = Path(__file__).with_name(FILE_NAME)
BEST, MOST_SHOWN = 5, 3
# The search holds a number for each of these claims and each fact-check.
CLAIMS_AT_ONCE = 50


class Hit(NamedTuple):
    factcheck: int
    # From 0 to 1. It orders matches, and is no measure of truth.
    score: float
    shown: bool


@dataclass(frozen=True)
class Model:
    """Weights for the evidence, each ending in a constant. Either of the last two shows a match by passing zero."""

    order: Array
    by_wording: Array
    by_wording_and_date: Array

    def match(self, index: Index, claims: Sequence[Claim], close_only: bool = False) -> Iterator[list[Hit]]:
        """Each claim's best matches, best first."""
        for some in batched(claims, CLAIMS_AT_ONCE):
            for found in candidates(index, some, close_only):
                yield self.judge(found, index.pks) if found else []

    def judge(self, found: Candidates, pks: Array) -> list[Hit]:
        scores = weigh(found.evidence, self.order)
        close = weigh(found.wording, self.by_wording) > 0
        close |= found.timing.any(axis=1) & (weigh(found.evidence, self.by_wording_and_date) > 0)
        close &= found.likeness > LEAST_LIKENESS
        best = np.lexsort((found.places, -scores))[:BEST]
        shown = close[best] & (close[best].cumsum() <= MOST_SHOWN)
        return list(map(Hit, pks[found.places[best]].tolist(), expit(scores[best]).round(4).tolist(), shown.tolist()))

    def save(self, path: Path) -> None:
        lines = (f'  "{name}": {weights.round(4).tolist()}' for name, weights in vars(self).items())
        unfinished = path.with_suffix(".partial")
        unfinished.write_text("{\n" + ",\n".join(lines) + "\n}\n")
        unfinished.replace(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**{name: np.array(weights) for name, weights in json.loads(path.read_text()).items()})


def weigh(evidence: Array, weights: Array) -> Array:
    totals: Array = evidence @ weights[:-1] + weights[-1]
    return totals


@cache
def current() -> Model:
    """The operator's own model if there is one, else the one that comes with Winnow."""
    own = settings.MODELS_DIR / FILE_NAME
    return Model.load(own if own.exists() else SHIPPED)
