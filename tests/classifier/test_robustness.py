"""The shipped model, on articles from publishers that it never saw."""

import random
import re

import numpy as np
import pytest

from classifier.explain import explain

QUOTES = str.maketrans("\"'“”‘’", "”’\"\"''")
CHANGES = {
    "dateline": lambda title, text: (title, f"WASHINGTON (Reuters) - {text}"),
    "quotes": lambda title, text: (title.translate(QUOTES), text.translate(QUOTES)),
    "credit below": lambda title, text: (title, f"{text}\n\nFeatured image via Jo Doe/Getty Images"),
    "credit above": lambda title, text: (title, f"Photo: Jo Doe/Reuters\n{text}"),
    "credit in a sentence": lambda title, text: (title, f"{text} Picture taken by Jo Doe for the Daily Example."),
}


def scores(scorer, docs):
    return np.array([reading.score or 0 for reading in scorer.score(docs)])


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("fake", [True, False])
def test_dressing_a_text_up_flips_few_decisions(scorer, unseen, change, fake):
    docs = [(example.title, example.text) for example in unseen if example.fake == fake][:300]
    before, after = scores(scorer, docs), scores(scorer, [CHANGES[change](*doc) for doc in docs])
    assert np.mean((before >= scorer.thresholds.unrated) != (after >= scorer.thresholds.unrated)) <= 0.02
    assert np.mean(abs(before - after)) < 0.02


def without(words, doc):
    return tuple(re.sub(r"\w+", lambda word: "" if word[0].lower() in words else word[0], part) for part in doc)


def test_removing_highlighted_words_moves_the_score_more_than_removing_random_ones(scorer, unseen):
    draw, drops = random.Random(0), []
    for example in [example for example in unseen if example.fake][::30]:
        doc = example.title, example.text[:4000]
        found = explain(scorer, *doc)
        spans = zip(doc, (found.title_spans, found.text_spans), strict=True)
        marked = {part[span.start : span.end].lower() for part, own in spans for span in own if span.weight > 0}
        others = set(draw.sample(re.findall(r"\w+", " ".join(doc).lower()), len(marked)))
        drops.append((found.reading.score or 0) - scores(scorer, [without(marked, doc), without(others, doc)]))
    highlighted, at_random = np.transpose(drops)
    assert highlighted.mean() > 2 * abs(at_random).mean()
    assert np.mean(highlighted > at_random) >= 0.9
