"""Writing many rows at once."""

from collections.abc import Sequence

from django.db import connections, models


def update_rows(rows: Sequence[models.Model], names: Sequence[str]) -> None:
    """Saves the named fields of rows of one model.

    Django's `bulk_update` builds a CASE expression for every cell, which costs more than the rest of the pipeline.
    """
    if not rows:
        return
    connection = connections["default"]
    meta, quote = rows[0]._meta, connection.ops.quote_name
    fields = [field for field in meta.concrete_fields if field.name in names]
    columns = ", ".join(f"{quote(str(field.column))} = %s" for field in fields)
    values = [[*(f.get_db_prep_save(getattr(row, f.attname), connection) for f in fields), row.pk] for row in rows]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {quote(meta.db_table)} SET {columns} WHERE id = %s", values)
