"""Reads the pages behind teasers, after the teasers are already in the feed, and has them screened again."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.db import connection
from django.db.models import Max
from django.utils import timezone

from aggregator import domains, storing, wording
from aggregator.models import Article, FullText, Marker, Standing, Status
from aggregator.words import words
from scraper import pages
from scraper.errors import NotYet, ScraperError
from scraper.items import Item
from scraper.urls import host_of

logger = logging.getLogger(__name__)

THREADS = 4
PUBLISHERS_AT_ONCE = 40
WORTH_FETCHING = timedelta(days=2)
# A consent wall or an error page shares fewer of the headline's words than this.
LEAST_OVERLAP = 0.4

# When each publisher's host will next have a turn free. The database paces hosts; this only saves asking it.
_next_turn: dict[int, float] = {}


def fetch_some() -> int:
    """Tries one teaser from each publisher, its latest, and returns how many were settled."""
    now = time.monotonic()
    waiting = [publisher for publisher, turn in list(_next_turn.items()) if turn > now]
    teasers = (
        Article.objects.filter(full_text=FullText.WANTED, published__gt=timezone.now() - WORTH_FETCHING, due_at=None)
        .exclude(status=Status.REJECTED)
        .exclude(publisher__standing=Standing.BLOCKED)
        .exclude(publisher__in=waiting)
    )
    latest = teasers.values("publisher").annotate(latest=Max("id")).values_list("latest", flat=True)
    with ThreadPoolExecutor(THREADS, "full-text") as pool:
        return sum(pool.map(_fetch_in_thread, list(latest[:PUBLISHERS_AT_ONCE])))


def _fetch_in_thread(article_id: int) -> bool:
    try:
        return _fetch(article_id)
    finally:
        connection.close()


def _fetch(article_id: int) -> bool:
    row = Article.objects.filter(pk=article_id)
    # Claimed as a failure, so that a page that kills the worker is not tried again.
    if not row.filter(full_text=FullText.WANTED).update(full_text=FullText.UNAVAILABLE):
        return False
    url, publisher = row.values_list("url", "publisher").get()
    try:
        page = pages.fetch_article(url)
    except NotYet as wait:
        _next_turn[publisher] = time.monotonic() + wait.seconds
        row.update(full_text=FullText.WANTED)
        return False
    except ScraperError as error:
        logger.info("No full text for %s: %s", url, error)
        return True
    with Marker.lock("pipeline"):
        storing.save_revised([article for article in row if complete(article, page)])
    return True


def complete(article: Article, page: Item) -> bool:
    """Gives the article its page's text, if that is its publisher's own, about the same thing, and longer."""
    headline = set(words(article.title))
    shared = headline.intersection(words(f"{page.title} {page.text}"))
    own = domains.owner_of(host_of(page.url)) == domains.owner_of(host_of(article.url))
    if not own or len(shared) < LEAST_OVERLAP * len(headline) or len(page.text) <= len(article.text):
        return False
    title, summary, text = article.title, article.summary, page.text[: wording.MAX_TEXT]
    if not article.first_hand:
        # The article is about to earn its publisher's standing, so nothing of the other feed's may stay.
        title, summary, article.author, article.image = page.title[: wording.MAX_TITLE], "", "", ""
        article.published = min(page.published or article.published, article.arrived)
    article.first_hand, article.full_text = True, FullText.FETCHED
    article.author, article.image = article.author or page.author[:200], article.image or page.image
    wording.reword(article, title, summary or wording.summarise(title, text), text)
    return True
