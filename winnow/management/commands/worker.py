import os
import threading
import warnings
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from django.conf import settings
from django.core.management.base import CommandError

from aggregator.commands import WinnowCommand
from winnow import launcher, scheduling
from winnow.celery import app

# More than all tasks together may use (see `aggregator.tasks.nudge`), so that none waits for another.
THREADS = 3 * len(settings.CELERY_BEAT_SCHEDULE)


class Command(WinnowCommand):
    help = "Runs a Celery worker."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", nargs="+", choices=scheduling.QUEUES, default=scheduling.QUEUES)
        parser.add_argument("--scheduler", action="store_true", help="run the scheduler too")
        parser.add_argument("--attached", action="store_true", help=SUPPRESS)

    def run(self, **options: Any) -> None:
        if not (options["scheduler"] or settings.REDIS_URL):
            raise CommandError("Without REDIS_URL no other process can reach this worker; add --scheduler.")
        launcher.join(attached=options["attached"])
        # Celery's own warning runs to seven lines, and advises an option that this command lacks.
        warnings.simplefilter("ignore", SecurityWarning)
        if os.geteuid() == 0:
            self.say("The worker is running as root. It reads what strangers write, so give it a user of its own.")
        worker = app.Worker(
            pool_cls="threads",
            concurrency=THREADS,
            queues=options["queues"],
            quiet=True,
            # Workers share nothing but the database, so they have nothing to tell each other.
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        if options["scheduler"]:
            threading.Thread(target=scheduling.run, name="scheduler", daemon=True).start()
        worker.start()
