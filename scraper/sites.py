"""Polls a site that has no feed, through its news sitemap or a section page."""

from functools import partial

from scraper import feeds, robots, sitemaps
from scraper.feed_sources import digest_of
from scraper.http import Response
from scraper.items import Harvest
from scraper.models import Source
from scraper.sections import Section

_visit = partial(robots.visit, urgent=True)


def poll(source: Source) -> Harvest:
    harvest = read_listing(_visit(source.url), source.selector)
    # A page's bytes change with every advertisement, so it is the links that are compared.
    digest = digest_of("\n".join(f"{item.url} {item.title}" for item in harvest.items).encode())
    if digest == source.digest:
        return Harvest(unchanged=True)
    harvest.state = {"digest": digest}
    return harvest


def read_listing(response: Response, selector: str = "") -> Harvest:
    response = sitemaps.unpacked(response)
    document = response.text()
    if sitemaps.is_sitemap(document):
        return sitemaps.read_sitemap(response, _visit)
    if feeds.is_feed(document):
        return feeds.parse_feed(response)
    return Section(response).articles(selector)
