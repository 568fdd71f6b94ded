"""Polls a file that is no list of news, and hands it over unread."""

from datetime import timedelta

from scraper import feed_sources
from scraper.items import Harvest
from scraper.models import Source

EVERY = timedelta(days=7)


def poll(source: Source) -> Harvest:
    harvest = feed_sources.poll(source, lambda response: Harvest(document=response.body))
    harvest.least_interval = int(EVERY.total_seconds())
    return harvest
