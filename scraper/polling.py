"""Polls sources side by side, and records how each poll went."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from queue import SimpleQueue

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from scraper import google_news, pacing, schedule
from scraper.errors import BadAddress, ScraperError, explained
from scraper.items import Harvest, Item
from scraper.models import Source
from scraper.relay import Errand, courier
from scraper.titles import without_outlet
from scraper.urls import host_of

THREADS = 64
FEEDS_PER_HOST = 4
# A claimed source that is never recorded, because its worker died, comes round again after this long.
LEASE = timedelta(seconds=10 * settings.PIPELINE_LEASE_SECONDS)

# Named rather than imported, so that a worker pays only for the libraries of the kinds that it has.
_POLLERS: dict[str, str] = {
    Source.Kind.FEED: "scraper.feed_sources.poll",
    Source.Kind.SITE: "scraper.sites.poll",
    Source.Kind.NEWSAPI: "scraper.newsapi.poll",
    Source.Kind.X: "scraper.x_sources.poll",
    Source.Kind.FACTCHECK: "scraper.feed_sources.poll",
    Source.Kind.GOOGLE: "scraper.google_factchecks.poll",
    Source.Kind.RATINGS: "scraper.documents.poll",
}


@dataclass(frozen=True, slots=True)
class Poll:
    source: Source
    harvest: Harvest = field(default_factory=Harvest)
    fault: ScraperError | None = None

    @property
    def items(self) -> list[Item]:
        return self.harvest.items

    @property
    def error(self) -> str:
        return str(self.fault or "")

    @property
    def warning(self) -> str:
        return self.harvest.warning


def pollable() -> QuerySet[Source]:
    """Enabled sources, less those of a service whose key has been taken away."""
    keys = {
        Source.Kind.NEWSAPI: settings.NEWSAPI_KEY,
        Source.Kind.X: settings.TWITTER_BEARER_TOKEN,
        Source.Kind.GOOGLE: settings.GOOGLE_FACTCHECK_KEY,
    }
    return Source.objects.filter(enabled=True).exclude(kind__in=[kind for kind, key in keys.items() if not key])


def claim_due(limit: int) -> list[Source]:
    """The most overdue sources. Of several workers that see one, only the first to move its time on gets it."""
    now = timezone.now()
    due = pollable().filter(next_poll_at__lte=now)
    seen = due.order_by("next_poll_at")[:limit]
    return [source for source in seen if due.filter(pk=source.pk).update(next_poll_at=now + LEASE)]


def poll_all(sources: Iterable[Source]) -> Iterator[Poll]:
    """Yields each poll as it finishes. Only the calling thread touches the database."""
    waiting: defaultdict[str, deque[Source]] = defaultdict(deque)
    for source in sources:
        waiting[_lane(source)].append(source)
    inbox: SimpleQueue[Errand | Future[Harvest]] = SimpleQueue()
    running: dict[Future[Harvest], Source] = {}
    pool = ThreadPoolExecutor(THREADS, "poll", initializer=courier.set, initargs=(inbox.put,))

    def start_next(lane: deque[Source]) -> None:
        if lane:
            source = lane.popleft()
            future = pool.submit(harvest_of, source)
            running[future] = source
            future.add_done_callback(inbox.put)

    try:
        for lane in waiting.values():
            for _ in range(_width(lane[0])):
                start_next(lane)
        while running:
            if isinstance(message := inbox.get(), Errand):
                message.run()
            else:
                source = running.pop(message)
                start_next(waiting[_lane(source)])
                yield _outcome(source, message)
    finally:
        # The caller may have stopped early, and the threads that are left must not wait on it.
        pool.shutdown(wait=False, cancel_futures=True)
        while running:
            if isinstance(message := inbox.get(), Errand):
                message.answer.cancel()
            else:
                del running[message]


def harvest_of(source: Source) -> Harvest:
    """Reads one source, which need not be saved."""
    harvest: Harvest = import_string(_POLLERS[source.kind])(source)
    harvest.items = [_with_bare_title(item, source) for item in harvest.items]
    return harvest


def record(poll: Poll, new_items: int) -> None:
    """Call this once the items are stored: a cursor saved sooner would lose them if the worker died."""
    source, now = poll.source, timezone.now()
    if poll.fault:
        changes = schedule.after_failure(source, poll.fault, now)
    else:
        changes = poll.harvest.state | schedule.after_success(source, poll.harvest, new_items, now)
    # The operator may have edited or deleted the source meanwhile.
    row = Source.objects.filter(pk=source.pk, url=source.url, selector=source.selector)
    moved_to = changes.pop("url", "")
    row.update(**changes)
    if poll.harvest.name and not source.name:
        row.filter(name="").update(name=poll.harvest.name[:200])
    if moved_to:
        # If another source has that address already, this one goes on following the redirect.
        with suppress(IntegrityError), transaction.atomic():
            row.update(url=moved_to)
            changes["url"] = moved_to
    for name, value in changes.items():
        setattr(source, name, value)


def _lane(source: Source) -> str:
    """Sources in one lane share a host, and take turns."""
    if source.kind in Source.SERVICES:
        return source.kind
    try:
        return f"{source.kind} {pacing.name_for(source.url)}"
    except BadAddress:
        return ""


def _width(source: Source) -> int:
    return FEEDS_PER_HOST if source.kind == Source.Kind.FEED else 1


def _outcome(source: Source, finished: Future[Harvest]) -> Poll:
    error = finished.exception()
    return Poll(source, fault=explained(error, str(source))) if error else Poll(source, finished.result())


def _with_bare_title(item: Item, source: Source) -> Item:
    # Where Google News hides the outlet's site, the end of the title is all that tells readers whose article it is.
    if item.post_id or (google_news.is_link(item.url) and not item.outlet_domain):
        return item
    names = (item.outlet, source.name if source.domain else "")
    title = without_outlet(item.title, item.outlet_domain or host_of(item.url), names)
    return item if title == item.title else replace(item, title=title)
