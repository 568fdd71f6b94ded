"""Joins the model's scores, the names in the text and the source's hint into one category."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from aggregator.models import Category
from aggregator.tagging import known_names
from aggregator.topics.model import SHIPPED, SUBJECTS, Model, reading

BATCH = 500
# All of these are in the model's units, in which a clear case leads by 1 or more.
HINT = 0.4
REGION_HINT = 0.3
NAME = 0.1
PLACE = 0.3
# Training holds one general item in seven; real feeds hold far more.
GENERAL_PRIOR = 0.0
# News that names both India and another country is usually about India's dealings with it.
INDIA_OVER_WORLD = 2.0
# Below this share of known words the text is not English, and the model's scores are noise.
MIN_KNOWN_WORDS = 0.5

# Devanagari to Malayalam. Sinhala follows, and Urdu's script is shared with too many countries to tell.
_INDIAN_SCRIPT = re.compile("[\u0900-\u0d7f]")


@cache
def shipped_model() -> Model:
    return Model.load(SHIPPED)


def categorise(docs: Sequence[tuple[str, str]], hints: Sequence[str], model: Model | None = None) -> list[Category]:
    """For each (title, text). A hint is a category's slug or "": it settles close calls, and never overrides."""
    model = model or shipped_model()
    categories = []
    for start in range(0, len(docs), BATCH):
        batch = docs[start : start + BATCH]
        readings = [reading(*doc) for doc in batch]
        scores = model.score(readings).tolist()
        for doc, hint, words, row in zip(batch, hints[start : start + BATCH], readings, scores, strict=True):
            known = sum(map(model.features.vocabulary.__contains__, words))
            readable = known > MIN_KNOWN_WORDS * len(words)
            categories.append(_decide(row, _fields(*doc), hint) if readable else _unread(*doc, hint))
    return categories


def _fields(title: str, text: str) -> Counter[str]:
    """How many listed names point to each category. Those in the headline count twice."""
    in_title, in_text = known_names(title, text)
    fields = Counter([field for name in (*in_title, *in_title | in_text) for field in name.fields])
    fields["world"] += fields["us"]
    return fields


def _decide(scores: Sequence[float], fields: Counter[str], hint: str) -> Category:
    *by_subject, towards_india = scores
    totals = {
        subject: score + NAME * min(fields.get(subject, 0), 4) + HINT * (subject == hint)
        for subject, score in zip(SUBJECTS, by_subject, strict=True)
    }
    totals["general"] += GENERAL_PRIOR + HINT * (hint in ("india", "world"))
    subject = max(totals, key=totals.__getitem__)
    if subject != "general":
        return Category(subject)
    towards_india += PLACE * (INDIA_OVER_WORLD * fields["india"] - min(fields["world"], 4))
    towards_india += REGION_HINT * ((hint == "india") - (hint == "world"))
    return Category.INDIA if towards_india > 0 else Category.WORLD


def _unread(title: str, text: str, hint: str) -> Category:
    if hint in Category.values:
        return Category(hint)
    return Category.INDIA if _INDIAN_SCRIPT.search(title or text) else Category.WORLD
