"""Reads people's own files of labelled news into examples for the classifier."""

import re
import tomllib
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from aggregator.tables import BadFile, Row, read_bytes, read_rows
from classifier.training.examples import Example

TITLE_COLUMNS = ("title", "headline")
TEXT_COLUMNS = ("text", "tweet", "content", "body", "statement", "claim")
LABEL_COLUMNS = ("label", "class", "verdict")
PUBLISHER_COLUMNS = ("publisher", "source", "domain")
FAKE_LABELS = frozenset(("fake", "false", "satire", "misleading", "hoax", "unreliable"))
REAL_LABELS = frozenset(("real", "true", "genuine", "reliable"))
_RECIPE_KEYS = frozenset(("path", "weights", "label", "ordinary"))


@dataclass(frozen=True)
class LabelledFile:
    """`label` is for rows that have none. `weights`, where given, leaves out the labels that it does not name."""

    path: Path
    label: str = ""
    weights: Mapping[str, float] = field(default_factory=dict)
    ordinary: bool = False


def add_arguments(parser: ArgumentParser, files: str = "+") -> None:
    parser.add_argument("files", nargs=files, type=Path, metavar="FILE", help="CSV or JSON Lines with text and a label")
    parser.add_argument(
        "--fake-label",
        action="append",
        default=[],
        metavar="VALUE",
        help="the label that means fake, where labels are numbers or unusual words; may be repeated",
    )


def read_examples(files: Sequence[LabelledFile], fake_labels: Sequence[str] = ()) -> list[Example]:
    if not files:
        raise BadFile("Name at least one labelled file.")
    named = frozenset(map(_normal, fake_labels))
    return [example for file in files for example in _examples(file, named)]


def _normal(label: str) -> str:
    """Spreadsheets and pandas write 1 as 1.0."""
    return re.sub(r"(?<=\d)\.0+$", "", label.strip().casefold())


def _first(row: Row, columns: Sequence[str]) -> str:
    return next(filter(None, map(row.text, columns)), "")


def _label_in_name(path: Path) -> str:
    """As in ISOT's Fake.csv and True.csv, also when a browser has saved one as "Fake (1).csv"."""
    name = re.sub(r"[ _-]?\(\d+\)$", "", path.name.split(".")[0].casefold())
    return name if name in FAKE_LABELS | REAL_LABELS else ""


def _examples(file: LabelledFile, named: frozenset[str]) -> Iterator[Example]:
    rows = read_rows(file.path)
    if (first := next(rows, None)) is None:
        raise BadFile(f"{file.path} has no rows.")
    if first.values.keys().isdisjoint(TITLE_COLUMNS + TEXT_COLUMNS):
        raise first.fault(f"there is no title or text; found {', '.join(first.values)[:200]!r}")
    default = file.label or _label_in_name(file.path)
    others: set[str] = set()
    for row in chain([first], rows):
        label = _label(row, default)
        fake = _is_fake(row, label, named, others)
        title, text = _first(row, TITLE_COLUMNS), _first(row, TEXT_COLUMNS)
        weight = file.weights.get(label, 0) if file.weights else 1
        if weight and (title or text):
            publisher = _first(row, PUBLISHER_COLUMNS).casefold()
            yield Example(title, text, fake, publisher, file.path.name.split(".")[0], weight, file.ordinary)


def _label(row: Row, default: str) -> str:
    if label := _first(row, LABEL_COLUMNS) or default:
        return _normal(label)
    raise row.fault("there is no label; add a column of that name, or call the file Fake.csv or True.csv")


def _is_fake(row: Row, label: str, named: frozenset[str], others: set[str]) -> bool:
    """`others` gathers the file's labels that are real only because they were not named as fake."""
    if label in named:
        return True
    # JSON's true could say "is fake" as well as "is true"; and someone who names "true" as fake has such a column.
    yes_or_no = "true" in named or any(isinstance(row.values.get(column), bool) for column in LABEL_COLUMNS)
    if label in FAKE_LABELS | REAL_LABELS and not yes_or_no:
        return label in FAKE_LABELS
    if not named:
        raise row.fault(
            f"does the label {label[:40]!r} mean fake or real? Public data sets differ, "
            "so say which label is fake with --fake-label VALUE"
        )
    others.add(label)
    if len(others) > 1:
        listed = " and ".join(repr(other[:40]) for other in sorted(others))
        raise row.fault(f"the labels {listed} cannot both mean real; name each fake one with --fake-label")
    return False


def read_recipe(path: Path, folder: Path) -> list[LabelledFile]:
    """A TOML list of `files`, with paths under `folder`."""
    try:
        entries = tomllib.loads(read_bytes(path).decode("utf-8-sig")).get("files")
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise BadFile(f"{path} is not valid TOML: {error}.") from error
    if not isinstance(entries, list):
        raise BadFile(f"{path} has no list of files.")
    for number, entry in enumerate(entries, 1):
        if not _is_entry(entry):
            raise BadFile(
                f"{path}, file {number}: give a path, and optionally weights (label = a number from 0 up), "
                "label (text) and ordinary (true or false)."
            )
    return [LabelledFile(**entry | {"path": folder / entry["path"]}) for entry in entries]


def _is_entry(entry: Any) -> bool:
    if not isinstance(entry, dict) or not entry.keys() <= _RECIPE_KEYS:
        return False
    weights = entry.get("weights", {})
    return (
        isinstance(entry.get("path"), str)
        and isinstance(entry.get("label", ""), str)
        and isinstance(entry.get("ordinary", False), bool)
        and isinstance(weights, dict)
        and all(isinstance(weight, int | float) and 0 <= weight < float("inf") for weight in weights.values())
    )
