"""Which stories belong on which page."""

import math
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404

from accounts.models import User
from aggregator.models import Article, Story, Tag
from reader.cards import Card, Selection, cards_for
from reader.paging import PAGE_SIZE

# A tag's page draws on this many of its newest articles, so its cost does not grow with the archive.
TAG_DEPTH = 400
RELATED_DEPTH = 40
RELATED = 5
TRENDING = 10


def tab(category: str, user: User | AnonymousUser) -> Selection:
    """An empty category is All News."""
    if category:
        return _in_categories((category,))
    return _in_categories(tuple(user.categories) if user.is_authenticated else ())


@lru_cache(maxsize=300)
def _in_categories(categories: tuple[str, ...]) -> Selection:
    # One part for each category: with `category IN (...)`, SQLite would read them whole and then sort.
    parts = [Story.objects.filter(category=category) for category in categories]
    return Selection(*parts or [Story.objects.all()])


def visible_tag(slug: str) -> Tag:
    """A tag that only hidden articles carry does not exist for readers."""
    tag = Tag.objects.filter(slug=slug).first()
    if not tag or not _tagged_stories(slug)[:1]:
        raise Http404
    return tag


def tagged(slugs: Collection[str], category: str = "") -> Selection:
    # Each tag is read apart, since an index has only one tag's articles in order.
    depth = max(TAG_DEPTH // max(len(slugs), 1), PAGE_SIZE)
    either = Q(pk__in=[])
    for slug in slugs:
        either |= Q(pk__in=_tagged_stories(slug)[:depth])
    stories = Story.objects.filter(either)
    return Selection(stories.filter(category=category) if category else stories)


def _tagged_stories(slug: str) -> QuerySet[Any, int]:
    """A story id for each visible article with the tag, the latest tagged first."""
    links = Article.tags.through.objects.filter(Exists(Article.objects.visible().filter(pk=OuterRef("article"))))
    return links.filter(tag__slug=slug).order_by("-id").values_list("article__story", flat=True)


def coverage(story_id: int) -> list[Article]:
    articles = Article.objects.visible().filter(story=story_id)
    return list(articles.select_related("publisher").defer("text").order_by("published", "id"))


def related(card: Card) -> list[Card]:
    """Stories that share the card's tags, a rare tag counting for more than a common one."""
    closeness: dict[int, float] = {}
    for slug in card.tags:
        stories = list(_tagged_stories(slug)[:RELATED_DEPTH])
        for pk in dict.fromkeys(stories):
            closeness[pk] = closeness.get(pk, 0) + 1 / math.log(1 + len(stories))
    closeness.pop(card.id, None)
    return cards_for(sorted(closeness, key=lambda pk: -closeness[pk])[:RELATED])


def trending(cards: Iterable[Card]) -> tuple[tuple[str, str], ...]:
    """The slugs and names of the tags that most outlets are writing about, among these stories."""
    weights: dict[tuple[str, str], int] = {}
    for card in cards:
        for tag in card.tags.items():
            weights[tag] = weights.get(tag, 0) + card.outlet_count
    shared = [tag for tag, weight in weights.items() if weight > 1]
    return tuple(sorted(shared, key=weights.__getitem__, reverse=True)[:TRENDING])
