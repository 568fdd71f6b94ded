"""Reads an operator's file of fact-checks."""

from pathlib import Path

from aggregator.table_dates import TimeColumn
from aggregator.tables import Row, read_rows
from aggregator.wording import digest
from review.factchecks.models import FactCheck
from scraper.errors import BadAddress
from scraper.urls import clean_url, host_of


def read_factchecks(path: str | Path) -> list[FactCheck]:
    """The whole file is checked before any of it is returned."""
    rows = list(read_rows(path, required=["id"]))
    times = TimeColumn("published", rows)
    found: dict[str, FactCheck] = {}
    for row in rows:
        factcheck = _factcheck(row, times)
        earlier = found.setdefault(factcheck.key, factcheck)
        if (earlier.claim, earlier.title) != (factcheck.claim, factcheck.title):
            raise row.fault(f"the id {row.text('id')[:80]!r} is also that of another fact-check above")
    return list(found.values())


def key_of_id(given: str) -> str:
    return digest(f"id {given}")


def _factcheck(row: Row, times: TimeColumn) -> FactCheck:
    if not row.text("id"):
        raise row.fault("the id is blank")
    if not (row.text("claim") or row.text("title")):
        raise row.fault("there is neither a claim nor a title")
    try:
        url = row.text("url") and clean_url(row.text("url"))
    except BadAddress as error:
        raise row.fault(f"url is {row.text('url')[:80]!r}. {error}") from error
    return FactCheck(
        key=key_of_id(row.text("id")),
        given_id=row.values["id"] if isinstance(row.values["id"], int) else row.text("id"),
        url=url,
        checker=row.text("checker") or row.text("publisher") or (url and host_of(url)),
        claim=row.prose("claim"),
        title=row.prose("title"),
        summary=row.prose("summary") or row.prose("subtitle"),
        rating=row.text("rating"),
        published=times.read(row),
    )
