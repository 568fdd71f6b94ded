"""Finds the names and topics listed in names.txt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from aggregator.tagging.tag import FoundTag
from aggregator.tagging.tokens import tokenise
from aggregator.tagging.vocabulary import common_words, is_proper

NAMES = Path(__file__).with_name("names.txt")


@dataclass(frozen=True, slots=True, eq=False)
class Name:
    """`fields` are the words that head its section: categories, or "us". Without a tag it only marks its field."""

    tag: FoundTag | None
    fields: tuple[str, ...]


class Variant(NamedTuple):
    folded: list[str]
    meanings: list[Name]
    # A surname, or a place that is also a person's name: beside another proper noun it is someone else.
    only_alone: bool


class Mention(NamedTuple):
    start: int
    end: int
    meanings: list[Name]


def mentions(tokens: Sequence[str]) -> list[Mention]:
    """The longest variant wins, and no two overlap."""
    variants = _variants_by_first_token()
    found = []
    end = 0
    for start in [index for index, token in enumerate(tokens) if token in variants]:
        if start < end:
            continue
        for folded, meanings, only_alone in variants[tokens[start]]:
            stop = start + len(folded)
            if len(folded) > 1 and [token.lower() for token in tokens[start:stop]] != folded:
                continue
            if not (only_alone and _has_proper_neighbour(tokens, start, end)):
                found.append(Mention(start, end := stop, meanings))
            break
    return found


def resolve(found: Sequence[Mention]) -> list[Name]:
    """One name for each mention. "Congress" is the Indian party, unless the text names the US and nothing Indian."""
    fields = {field for mention in found if len(mention.meanings) == 1 for field in mention.meanings[0].fields}
    choice = -1 if "us" in fields and "india" not in fields else 0
    return [mention.meanings[choice] for mention in found]


def _has_proper_neighbour(tokens: Sequence[str], index: int, free_from: int) -> bool:
    before = tokens[max(index - 1, free_from) : index]
    after = [token for token in tokens[index + 1 : index + 2] if token not in _variants_by_first_token()]
    return any(is_proper(token) and not token.isupper() for token in (*before, *after))


@cache
def _variants_by_first_token() -> dict[str, list[Variant]]:
    variants: dict[tuple[str, ...], Variant] = {}
    for spelling, name in _read(NAMES):
        tokens = tokenise(spelling.removeprefix("~"))
        variant = Variant([token.lower() for token in tokens], [], spelling.startswith("~"))
        meanings = variants.setdefault(tuple(tokens), variant).meanings
        if name not in meanings:
            meanings.append(name)
    index = defaultdict(list)
    for written, variant in sorted(variants.items(), key=lambda item: -len(item[0])):
        for first in _casings(written):
            index[first].append(variant)
    return dict(index)


def _casings(written: Sequence[str]) -> set[str]:
    """Papers write SEBI as Sebi, but "Who" is not the WHO, nor "Sir" the SIR, nor "apple" Apple."""
    first = written[0]
    ambiguous = len(written) == 1 and (len(first) < 3 or first.lower() in common_words())
    if first.isupper() and ambiguous:
        return {first}
    return {first, first.capitalize()} if ambiguous and first.istitle() else {first, first.capitalize(), first.upper()}


def _read(path: Path) -> Iterator[tuple[str, Name]]:
    fields: tuple[str, ...] = ()
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            fields = tuple(line.strip("[]").split())
        elif line.startswith("- "):
            yield from ((spelling.strip(), Name(None, fields)) for spelling in line[2:].split("|"))
        elif line and not line.startswith("#"):
            for entry in line.split(";"):
                spellings = [spelling.strip() for spelling in entry.split("|")]
                name = Name(FoundTag.named(spellings[0].removeprefix("~")), fields)
                yield from ((spelling, name) for spelling in spellings)
