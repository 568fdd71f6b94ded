from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aggregator.commands import WinnowCommand, progress
from scraper.errors import ScraperError
from scraper.items import Harvest
from scraper.previews import preview
from scraper.urls import redacted

THREADS = 8


class Command(WinnowCommand):
    help = "Prints what Winnow would take from feeds, news sitemaps or article pages, storing nothing."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("urls", nargs="+", metavar="URL")

    def run(self, **options: Any) -> None:
        urls = options["urls"]
        with ThreadPoolExecutor(THREADS) as pool:
            for url, outcome in progress(zip(urls, pool.map(_attempt, urls), strict=True), len(urls), "addresses"):
                self._report(url, outcome)

    def _report(self, url: str, outcome: Harvest | ScraperError) -> None:
        if isinstance(outcome, ScraperError):
            self.emit({"source": url, "error": str(outcome)})
            return
        for item in outcome.items:
            self.emit({"source": url, **{name: getattr(item, name) for name in ("url", "title", "text", "published")}})
        if outcome.warning or not outcome.items:
            self.say(f"{redacted(url)}: {outcome.warning or 'It has no entries.'}")


def _attempt(url: str) -> Harvest | ScraperError:
    try:
        return preview(url)
    except ScraperError as error:
        return error
