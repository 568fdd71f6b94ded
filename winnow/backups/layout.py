"""What writing and reading a backup agree on."""

from collections.abc import Collection
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import orjson
from django.conf import settings
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

FORMAT = "winnow-backup-1"
MANIFEST, FILES = "manifest.json", "files"
Migration = tuple[str, str]


class BackupError(Exception):
    """The message says what the operator can do."""


def member_for(table: str) -> str:
    return f"tables/{table}.jsonl"


def models_after(migrations: Collection[Migration]) -> dict[str, type[Model]]:
    """By table, every model as those migrations leave it, which need not be as today's code has it."""
    loader = MigrationLoader(None)
    if unknown := sorted(set(migrations) - set(loader.graph.nodes)):
        raise BackupError(f"The data is from a newer Winnow (it has {'.'.join(unknown[0])}). Upgrade this one first.")
    models = loader.project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def model_files() -> list[Path]:
    return sorted(path for path in settings.MODELS_DIR.rglob("*") if path.is_file())


def read_manifest(path: Path) -> dict[str, Any]:
    try:
        with ZipFile(path) as archive:
            manifest: dict[str, Any] = orjson.loads(archive.read(MANIFEST))
        if manifest["format"] == FORMAT:
            return manifest
    except (BadZipFile, KeyError, TypeError, ValueError):
        pass
    raise BackupError(f"{path} is not a Winnow backup, or is only part of one.")
