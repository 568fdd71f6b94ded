from django.apps.registry import Apps
from django.core.management import call_command
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def create(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    call_command("createcachetable", "winnow_cache", database=editor.connection.alias, verbosity=0)


class Migration(migrations.Migration):
    """The table in which every process counts sign-ins and checks."""

    dependencies = [("accounts", "0002_preferences")]
    operations = [migrations.RunPython(create, migrations.RunPython.noop)]
