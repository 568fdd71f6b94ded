"""Weighs what an article names, and keeps the most telling."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from aggregator.tagging import caseless, known, unlisted
from aggregator.tagging.known import Name
from aggregator.tagging.tag import FoundTag
from aggregator.tagging.tokens import tokenise
from aggregator.tagging.unlisted import Phrase
from aggregator.tagging.vocabulary import is_proper

MAX_TAGS = 6
# A mention in the summary counts 1.
IN_HEADLINE = 3.0
# A listed name is surely a name, and its page has other stories on it.
LISTED = 0.5


def find_tags(title: str, text: str) -> list[FoundTag]:
    """At most MAX_TAGS, the most telling first."""
    head, body = tokenise(title), tokenise(text)
    in_head, in_body = known.mentions(head), known.mentions(body)
    weights: dict[FoundTag, float] = defaultdict(lambda: LISTED)
    for place, name in enumerate(known.resolve(in_head + in_body)):
        if name.tag:
            weights[name.tag] += IN_HEADLINE if place < len(in_head) else 1
    head_phrases, body_phrases = list(unlisted.phrases(head, in_head)), list(unlisted.phrases(body, in_body))
    for tag, weight in _weigh_unlisted(head, head_phrases, body_phrases):
        weights.setdefault(tag, weight)
    if not title.isascii():
        listed = {token for mention in in_head for token in head[mention.start : mention.end]}
        for word in caseless.key_words([token for token in head if token not in listed], body):
            weights.setdefault(FoundTag.named(word), 1)
    by_slug: dict[str, FoundTag] = {}
    for tag in sorted(weights, key=weights.__getitem__, reverse=True):
        by_slug.setdefault(tag.slug, tag)
    return list(by_slug.values())[:MAX_TAGS]


def known_names(title: str, text: str) -> tuple[set[Name], set[Name]]:
    """The listed names in the headline, and those in the summary."""
    in_head = known.mentions(tokenise(title))
    names = known.resolve(in_head + known.mentions(tokenise(text)))
    return set(names[: len(in_head)]), set(names[len(in_head) :])


def _weigh_unlisted(
    head: Sequence[str], in_head: Sequence[Phrase], in_body: Sequence[Phrase]
) -> Iterator[tuple[FoundTag, float]]:
    headline = {token.lower() for token in head}
    mentions = _merge_short_forms([*in_body, *in_head])
    for words, forms in mentions.items():
        in_summary = sum(form in in_body for form in forms)
        headlined = len(forms) > in_summary or _is_headlined(words, forms, headline)
        if _is_name(words, headlined, in_summary):
            yield FoundTag.named(" ".join(words)), IN_HEADLINE * headlined + in_summary


def _merge_short_forms(phrases: Sequence[Phrase]) -> dict[tuple[str, ...], list[Phrase]]:
    """Files "Samson" under "Sanju Samson", and "OMC" under the name that it was given for."""
    full_forms: dict[str, tuple[str, ...]] = {}
    merged = defaultdict(list)
    for phrase in sorted(phrases, key=lambda phrase: -len(phrase.words)):
        keys = [word.lower() for word in phrase.words if len(word) > 2]
        full = full_forms.get(keys[0]) if keys else None
        if full is None or any(full_forms.get(key) != full for key in keys):
            full = phrase.words
            for key in (*keys, phrase.acronym.lower()):
                full_forms.setdefault(key, full)
        merged[full].append(phrase)
    return merged


def _is_headlined(words: Sequence[str], forms: Sequence[Phrase], headline: set[str]) -> bool:
    return all(word.lower() in headline for word in words) or any(form.acronym.lower() in headline for form in forms)


def _is_name(words: Sequence[str], headlined: bool, in_summary: int) -> bool:
    """The less a phrase looks like a name, the more the article must dwell on it."""
    proper = sum(map(is_proper, words))
    if len(words) > 1:
        return (headlined and (proper > 0 or in_summary > 0)) or proper > 1
    return proper > 0 and len(words[0]) > 2 and headlined and in_summary > 0
