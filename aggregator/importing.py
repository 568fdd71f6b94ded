"""Takes an operator's file of articles through the pipeline."""

from dataclasses import dataclass, replace
from pathlib import Path

from django.utils import timezone

from aggregator import pipeline, storing
from aggregator.batches import batched
from aggregator.commands import counted, progress
from aggregator.models import Article, Category
from aggregator.table_dates import TimeColumn
from aggregator.tables import Row, read_rows
from scraper.errors import BadAddress
from scraper.items import Item
from scraper.text import make_title, one_line
from scraper.urls import canonical, clean_url, resolve


@dataclass(frozen=True)
class Imported:
    rows: int
    new: int


def import_file(path: str | Path, shift_to_now: bool = False) -> Imported:
    """The whole file is checked before any of it is stored."""
    rows = _read_items(path)
    # As if each row were imported in turn: the last for a URL has the last word.
    items = list({canonical(item.url): item for item in rows}.values())
    now = timezone.now()
    if shift_to_now:
        shift = now - max((item.published for item in items if item.published), default=now)
        items = [replace(item, published=item.published and item.published + shift) for item in items]
    # Oldest first, because a running worker groups what is stored as it comes.
    items.sort(key=lambda item: item.published or now)
    new = sum(map(storing.store, batched(progress(items, unit="rows"))))
    finish_screening()
    return Imported(len(rows), new)


def finish_screening() -> None:
    counted(pipeline.drain(), total=Article.objects.filter(due_at__isnull=False).count(), unit="articles")


def _read_items(path: str | Path) -> list[Item]:
    rows = list(read_rows(path, required=["url"]))
    times = TimeColumn("published", rows)
    # An export gives only the id of a post on X, which leaves nothing to import.
    return [_item(row, times) for row in rows if not row.text("post_id") or row.text("title") or row.text("text")]


def _item(row: Row, times: TimeColumn) -> Item:
    try:
        url = clean_url(row.text("url"))
    except BadAddress as error:
        raise row.fault(f"url is {row.text('url')[:80]!r}. {error}") from error
    text = row.prose("text")
    title = one_line(row.prose("title")) or make_title(text)
    if not title:
        raise row.fault("there is neither a title nor a text")
    category, outlet = row.text("category").lower(), row.text("outlet")
    return Item(
        url=url,
        title=title,
        text=text,
        published=times.read(row),
        image=resolve(row.text("image"), url),
        outlet=outlet,
        category=category if category in Category.values else "",
    )
