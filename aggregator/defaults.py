"""The sources that an installation starts with."""

from pathlib import Path

from aggregator import publishers
from aggregator.models import Marker
from aggregator.tables import Row, read_rows
from aggregator.wording import digest
from scraper.models import Source
from scraper.urls import clean_url

LIST = Path(__file__).with_name("default_sources.csv")
KINDS = {
    "news": Source.Kind.FEED,
    "site": Source.Kind.SITE,
    "factcheck": Source.Kind.FACTCHECK,
    "ratings": Source.Kind.RATINGS,
}


def add_new() -> None:
    """Each is added once, so that one the operator removes stays away."""
    rows = {f"default:{digest(row.text('feed_url'))}": row for row in read_rows(LIST) if row.text("kind") in KINDS}
    if Marker.objects.filter(name__in=rows).count() == len(rows):
        return
    with Marker.lock("pipeline"):
        for name, row in rows.items():
            if Marker.objects.get_or_create(name=name)[1]:
                _add(row)


def _add(row: Row) -> None:
    name, domain = row.text("publisher"), row.text("domain")
    if domain:
        publishers.admit(domain, name, row.text("standing"))
    details = {"name": name, "domain": domain, "category": row.text("category"), "kind": KINDS[row.text("kind")]}
    Source.objects.get_or_create(url=clean_url(row.text("feed_url")), defaults=details)
