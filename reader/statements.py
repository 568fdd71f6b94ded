"""Querysets compiled once. On the front page, compiling a query would take longer than running it."""

from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet

# Filter on this in place of an id that is given at each run.
SLOT = 2**62 + 1


class Statement:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        try:
            self.sql, self.params = queryset.query.sql_with_params()
        except EmptyResultSet:
            self.sql, self.params = "", ()

    def rows(self, limit: int, slot: int = SLOT) -> list[tuple[Any, ...]]:
        """Values as the database driver gives them, without the ORM's conversions."""
        if not self.sql:
            return []
        with connection.cursor() as cursor:
            cursor.execute(f"{self.sql} LIMIT {limit:d}", [slot if value == SLOT else value for value in self.params])
            return list(cursor.fetchall())
