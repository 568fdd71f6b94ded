"""Reads the tables that people hand us: JSON Lines or CSV, plain or gzipped."""

import csv
import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import orjson
from bs4 import UnicodeDammit
from django.core.management.base import CommandError

MAX_BYTES = 500 * 2**20
SEPARATORS = ",;\t|"
# A title or notes may stand above the header. It is known by these names, and by those that the caller requires.
HEADER_WITHIN_LINES = 30
USUAL_COLUMNS = frozenset(("id", "url", "title", "text", "published", "label", "class", "feed_url", "domain"))

csv.field_size_limit(MAX_BYTES)


class BadFile(CommandError):
    pass


@dataclass(frozen=True, slots=True)
class Row:
    """`values` has its names in lower case, with underscores for spaces."""

    path: Path
    line: int
    values: dict[str, Any]

    def text(self, name: str) -> str:
        value = self.values.get(name)
        if isinstance(value, dict | list):
            raise self.fault(f"{name} should be text, not a list or an object")
        return "" if value is None else str(value).replace("\0", "").strip()

    def prose(self, name: str) -> str:
        """With accents composed, as some Mac programs do not save them."""
        return unicodedata.normalize("NFC", self.text(name))

    def doc(self) -> tuple[str, str]:
        """The title and the text, of which one may be absent."""
        if "title" not in self.values and "text" not in self.values:
            raise self.fault(f"there is neither a title nor a text; found {', '.join(self.values)[:200]!r}")
        return self.prose("title"), self.prose("text")

    def id(self, otherwise: int) -> Any:
        given = self.values.get("id", otherwise)
        return given.strip() if isinstance(given, str) else given

    def fault(self, cause: str) -> BadFile:
        return _fault(self.path, self.line, cause)


def read_rows(path: str | Path, required: Collection[str] = ()) -> Iterator[Row]:
    return parse_rows(Path(path), read_bytes(Path(path)), required)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = (gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file).read(MAX_BYTES + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise BadFile(f"{path}: the gzip data is damaged or cut short.") from error
    except OSError as error:
        raise BadFile(f"{path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise BadFile(f"{path} holds more than {MAX_BYTES >> 20} MB; split it.")
    return data


def decode(data: bytes) -> str:
    return (data and UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup) or ""


def parse_rows(path: Path, data: bytes, required: Collection[str] = ()) -> Iterator[Row]:
    """`path` only names the data in messages."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadFile(f"{path} is a workbook or a zip archive; save it as CSV.")
    text = decode(data)
    if re.match(r"\s*\[\s*[{\]]", text):
        rows = _json_array(path, text)
    elif re.match(r"\s*\{", text):
        rows = _json_lines(path, text)
    else:
        rows = _csv(path, text, required)
    for row in rows:
        if missing := [name for name in required if name not in row.values]:
            raise row.fault(f"there is no {' or '.join(missing)}")
        yield row


def _fault(path: Path, line: int, cause: str) -> BadFile:
    return BadFile(f"{path}, line {line}: {cause.rstrip('.')}.")


@lru_cache(maxsize=1024)
def _column_name(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", heading.strip().casefold())


def _lines(text: str) -> Iterator[str]:
    """Unlike `splitlines`, leaves Unicode's other line separators inside their values."""
    return (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text))


def _parse_json(path: Path, text: str, first_line: int) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise _fault(path, first_line + error.lineno - 1, f"this is not valid JSON ({error.msg})") from error


def _json_row(path: Path, line: int, record: Any) -> Row:
    if not isinstance(record, dict):
        raise _fault(path, line, "each record should be a JSON object")
    return Row(path, line, {_column_name(name): value for name, value in record.items()})


def _json_lines(path: Path, text: str) -> Iterator[Row]:
    for number, line in enumerate(_lines(text), 1):
        if line := line.strip():
            yield _json_row(path, number, _parse_json(path, line, number))


def _json_array(path: Path, text: str) -> Iterator[Row]:
    """Each record's place in the array stands in for its line."""
    return (_json_row(path, number, record) for number, record in enumerate(_parse_json(path, text, 1), 1))


def _find_header(head: list[str], expected: Collection[str]) -> tuple[int, str, list[str]]:
    """The index, separator and names of the line most like a header: by known names, then by width."""
    candidates = [
        (
            index,
            separator,
            [_column_name(cell) for cell in next(csv.reader(io.StringIO(line), delimiter=separator), [])],
        )
        for index, line in enumerate(line.rstrip("\r\n")[:10_000] for line in head)
        for separator in SEPARATORS
    ]

    def likeness(candidate: tuple[int, str, list[str]]) -> tuple[int, bool, int, int]:
        index, _, names = candidate
        filled = sum(map(bool, names))
        return len(set(names).intersection(expected)), filled > 1, -index, filled

    return max(candidates, key=likeness)


def _csv(path: Path, text: str, required: Collection[str]) -> Iterator[Row]:
    if not text or text.isspace():
        return
    above, separator, names = _find_header(list(islice(_lines(text), HEADER_WITHIN_LINES)), {*USUAL_COLUMNS, *required})
    _check_header(path, above + 1, names, required)
    reader = csv.reader(islice(_lines(text), above + 1, None), delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 2
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(names) :])):
                raise _fault(path, line, f"more cells than the header's {len(names)}; quote text with {separator!r}")
            is_header = len(cells) == len(names) and all(map(_is_heading, cells, names))
            if any(map(str.strip, cells)) and not is_header:
                yield Row(path, line, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False)))
            line = above + 2 + reader.line_num
    except csv.Error as error:
        raise _fault(path, line, f"a quotation mark is out of place or never closed ({error})") from error


def _is_heading(cell: str, name: str) -> bool:
    """Joined files repeat their header."""
    return len(cell) < 100 and _column_name(cell) == name


def _check_header(path: Path, line: int, names: list[str], required: Collection[str]) -> None:
    if missing := [name for name in required if name not in names]:
        raise _fault(path, line, f"no column is headed {' or '.join(missing)}; found {', '.join(names)[:200]!r}")
    if twice := sorted({name for name in names if name and names.count(name) > 1}):
        raise _fault(path, line, f"two columns are headed {twice[0]}")
