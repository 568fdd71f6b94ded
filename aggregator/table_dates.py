"""Reads a table's column of times, which may have been through a spreadsheet."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from aggregator.tables import Row
from scraper.dates import parse_date

_NUMERIC = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)(.*)")
_SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)


class TimeColumn:
    """One date such as 25/03/2026 settles whether the whole column puts the day or the month first."""

    def __init__(self, name: str, rows: Iterable[Row]) -> None:
        self.name = name
        dates = [found for row in rows if (found := _NUMERIC.fullmatch(row.text(name)))]
        self.day_first = any(int(found[1]) > 12 or found[2] == "." for found in dates)
        self.month_first = any(int(found[3]) > 12 for found in dates)

    def read(self, row: Row) -> datetime | None:
        text = row.text(self.name)
        if not text:
            return None
        if moment := _from_number(text) or parse_date(self._unambiguous(row, text)):
            return moment
        raise row.fault(f"{self.name} is {text[:60]!r}, which is not a date; write it like 2026-03-25T14:45:00Z")

    def _unambiguous(self, row: Row, text: str) -> str:
        found = _NUMERIC.fullmatch(text)
        if not found:
            return text
        first, _, second, year, rest = found.groups()
        if self.day_first == self.month_first and int(first) != int(second):
            raise row.fault(f"{text[:60]!r} could have its day or its month first; write it like 2026-03-25")
        day, month = (first, second) if self.day_first else (second, first)
        return f"{year if len(year) == 4 else f'20{year}'}-{month}-{day}{rest}"


def _from_number(text: str) -> datetime | None:
    """A spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    if re.fullmatch(r"[3-6]\d{4}(?:[.,]\d+)?", text):
        return _SPREADSHEET_DAY_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    if found := re.fullmatch(r"(\d{10})(?:\d{3}|\.\d+)?", text):
        return datetime.fromtimestamp(int(found[1]), UTC)
    return None
