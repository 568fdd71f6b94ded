"""Finds names that no list holds, from their capitals."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aggregator.tagging.known import Mention
from aggregator.tagging.vocabulary import common_words, is_proper

MAX_WORDS = 4
_OPENS_SENTENCE = frozenset(".!?:;|\n\"'“‘–—-•(।")


class Phrase(NamedTuple):
    words: tuple[str, ...]
    # The short form that follows in brackets, as in "Ongole Municipal Corporation (OMC)".
    acronym: str


def phrases(tokens: Sequence[str], known: Sequence[Mention]) -> Iterator[Phrase]:
    """Runs of capitalised words outside the known names. In Title Case only proper nouns count as capitalised."""
    taken = {index for mention in known for index in range(mention.start, mention.end)}
    capitals = [index for index, token in enumerate(tokens) if token[0].isupper()]
    title_case = _is_title_case(tokens, capitals)
    chosen = [
        index
        for index in capitals
        if index not in taken
        and (is_proper(tokens[index]) or not (title_case or index == 0 or tokens[index - 1] in _OPENS_SENTENCE))
    ]
    for start, end in _runs(chosen):
        run = tokens[start:end]
        # "Public School" after "Delhi", or "Home" before "Minister", is a piece of something else.
        if (start - 1 in taken or end in taken) and not any(map(is_proper, run)):
            continue
        # Initials come and go between outlets, so "K.C. Tyagi" keeps them only because one word would be too few.
        full = [word for word in run if len(word) > 1]
        run = full if len(full) != 1 else run
        if full and len(run) <= MAX_WORDS and len(run[-1]) > 1:
            bracket = tokens[end : end + 3]
            defined = len(bracket) == 3 and bracket[0] == "(" and bracket[2] == ")" and bracket[1].isupper()
            yield Phrase(tuple(run), bracket[1] if defined else "")


def _is_title_case(tokens: Sequence[str], capitals: Sequence[int]) -> bool:
    """Title Case leaves only short words small, while a sentence full of names still has its verb."""
    if len(capitals) * 3 < len(tokens):
        return False
    common = common_words()
    small = sum(len(token) > 4 and token in common for token in tokens)
    return sum(tokens[index].lower() in common for index in capitals) > 4 * small + 1


def _runs(indexes: Sequence[int]) -> Iterator[tuple[int, int]]:
    start = 0
    for place, index in enumerate(indexes, 1):
        if place == len(indexes) or indexes[place] != index + 1:
            yield indexes[start], index + 1
            start = place
