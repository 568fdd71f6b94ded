"""What a reader has asked not to see."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from django.contrib.auth.models import AnonymousUser

from accounts.models import User
from aggregator.cards import make_card
from aggregator.models import Article
from reader.cards import Card

LEAD_FIELDS = ("lead_id", "title", "summary", "url", "image", "outlet", "post_id", "reviewed")


@dataclass(frozen=True)
class Mutes:
    phrases: tuple[str, ...] = ()
    tags: frozenset[str] = frozenset()
    outlets: frozenset[str] = frozenset()

    @classmethod
    def of(cls, user: User | AnonymousUser) -> Self:
        if not user.is_authenticated:
            return cls()
        phrases = tuple(f" {phrase} " for phrase in user.muted_words)
        return cls(phrases, frozenset(user.muted_tags), frozenset(user.muted_outlets))

    def allows(self, card: Card) -> bool:
        """A muted outlet's story passes while other articles may cover it: see `recast`."""
        for phrase in self.phrases:
            if phrase in card.wording:
                return False
        return self.tags.isdisjoint(card.tags) and (card.article_count > 1 or card.domain not in self.outlets)

    def recast(self, cards: Sequence[Card]) -> list[Card]:
        """Gives the stories that a muted outlet leads to another outlet, and drops those that have none."""
        led = [card.id for card in cards if card.domain in self.outlets]
        if not led:
            return list(cards)
        coverage = _coverage(led, self.outlets)
        kept = [card for card in cards if card.id in coverage or card.id not in led]
        recast = [_led_by(card, coverage[card.id]) if card.id in led else card for card in kept]
        return [card for card in recast if self.allows(card)]


def _coverage(story_ids: Collection[int], muted: Collection[str]) -> dict[int | None, list[Article]]:
    articles = Article.objects.visible().filter(story__in=story_ids).exclude(publisher__domain__in=muted)
    coverage = defaultdict(list)
    for article in articles.select_related("publisher").defer("text").order_by("published", "id"):
        coverage[article.story_id].append(article)
    return coverage


def _led_by(card: Card, coverage: Sequence[Article]) -> Card:
    story = make_card(card.id, coverage, Counter())
    assert story.lead
    return _variant(
        card, story.lead.publisher.domain, story.lead.author, tuple(getattr(story, name) for name in LEAD_FIELDS)
    )


@lru_cache(maxsize=500)
def _variant(card: Card, domain: str, author: str, values: tuple[Any, ...]) -> Card:
    return replace(card, domain=domain, author=author, **dict(zip(LEAD_FIELDS, values, strict=True)))
