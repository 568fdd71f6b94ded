"""Polls sources and stores what they give."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db import DataError, IntegrityError

from aggregator import storing
from scraper import polling
from scraper.errors import ScraperError
from scraper.models import Source

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Gathered:
    source: Source
    items: int
    new: int
    error: str


def gather(sources: Sequence[Source]) -> Iterator[Gathered]:
    for poll in polling.poll_all(sources):
        try:
            new = storing.store(poll.items, poll.source)
        except (ScraperError, DataError, IntegrityError, ValueError) as error:
            # The poll is not recorded, so the source's items are offered again, and the other sources go on.
            logger.exception("Could not store the items of %s", poll.source)
            yield Gathered(poll.source, len(poll.items), 0, f"Its items could not be stored: {error}")
        else:
            polling.record(poll, new)
            yield Gathered(poll.source, len(poll.items), new, str(poll.error or ""))
