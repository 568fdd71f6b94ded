"""A debunk repeats its hoax and dwells on what went viral, so its style scores like the hoax's own.

Each passage is judged alone, and most must read as an examination. So a label, or a borrowed paragraph, moves the one
passage that holds it and no other.
"""

import json
import math
from functools import cache
from pathlib import Path
from statistics import fmean

from django.conf import settings

from aggregator.words import words

FILE_NAME = "debunks.json"
SHIPPED = Path(__file__).with_name(FILE_NAME)
# The name of the constant among the words' weights.
CONSTANT = ""

PASSAGE, OPENING_PASSAGES, FEWEST_PASSAGES = 40, 2, 4
LEAST_IN_OPENING, LEAST_IN_REST = 0.2, 0.35
LEAST_OF_HEADLINE = 0.5
# A hoax can be about a viral video too. A debunk also says, early on, that something is wrong.
_FINDINGS = frozenset(
    words(
        "false falsely fake misleading misleadingly hoax wrongly incorrect incorrectly untrue baseless unrelated denied"
        " debunked refuted rubbished misinformation misreported misattributed misquoted photoshopped morphed doctored"
        " edited altered cropped clipped fabricated satire satirical parody original originally actually"
    )
)


def is_debunk(title: str, text: str) -> bool:
    parts, weights = passages(text), current()
    if len(parts) < FEWEST_PASSAGES or _FINDINGS.isdisjoint(set(words(title)).union(*parts[:FEWEST_PASSAGES])):
        return False
    chances = [_chance(part, weights) for part in parts]
    # Otherwise any headline could ride on a copy of someone's debunk.
    subject = {word for word in words(title) if len(word) > 3 and word not in weights}
    return (
        max(chances[:OPENING_PASSAGES]) >= LEAST_IN_OPENING
        and fmean(chances[OPENING_PASSAGES:]) >= LEAST_IN_REST
        and len(subject & set().union(*parts)) >= LEAST_OF_HEADLINE * len(subject)
    )


def passages(text: str) -> list[set[str]]:
    found = words(text)
    return [set(found[start : start + PASSAGE]) for start in range(0, len(found) - PASSAGE // 2, PASSAGE)]


@cache
def current() -> dict[str, float]:
    """The operator's own weights if there are any, else those that come with Winnow."""
    own = settings.MODELS_DIR / FILE_NAME
    weights: dict[str, float] = json.loads((own if own.exists() else SHIPPED).read_bytes())
    return weights


def _chance(passage: set[str], weights: dict[str, float]) -> float:
    return 0.5 + 0.5 * math.tanh((weights[CONSTANT] + sum(weights.get(word, 0) for word in passage)) / 2)
