import gc
import os
from argparse import SUPPRESS, ArgumentParser
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from gunicorn.app.base import BaseApplication

from aggregator.commands import WinnowCommand
from winnow import launcher


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            if name in self.cfg.settings:
                self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        # Loaded before the processes fork, so that they share its memory.
        import_module(settings.ROOT_URLCONF)
        handler = WSGIHandler()
        connections.close_all()
        # Otherwise each process's first collection would write to, and so copy, all that they share.
        gc.freeze()
        return handler


class Command(WinnowCommand):
    help = "Runs the web server alone."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--bind", default="127.0.0.1:8000", help="address and port")
        parser.add_argument("--processes", type=int, default=min(os.cpu_count() or 1, 2))
        parser.add_argument("--attached", action="store_true", help=SUPPRESS)

    def run(self, **options: Any) -> None:
        launcher.join(attached=options["attached"])
        Server(
            bind=options["bind"],
            workers=options["processes"],
            worker_class="gthread",
            threads=8,
            preload_app=True,
            graceful_timeout=launcher.STOP_SECONDS - 1,
            loglevel="warning",
            control_socket_disable=True,
        ).run()
