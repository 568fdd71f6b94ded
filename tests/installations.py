"""A whole Winnow in a folder of its own, driven through its commands as an operator would."""

import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
# Only a test that fails waits this long, so it suits the slowest machine.
PATIENCE = 300


class Installation:
    """As a context, it ends whatever `start` has left running."""

    def __init__(self, folder, program=(sys.executable, MANAGE), **environment):
        folder.mkdir(exist_ok=True)
        self.folder, self.data, self.program, self.processes = folder, folder / "data", program, []
        own = {"WINNOW_DATA_DIR": str(self.data), "DJANGO_SETTINGS_MODULE": "winnow.settings"}
        self.environment = os.environ | own | {"DATABASE_URL": "", "REDIS_URL": ""} | environment
        # The first is for this process alone, and the second would have every command compile all that it imports.
        for name in ("DJANGO_ALLOW_ASYNC_UNSAFE", "PYTHONDONTWRITEBYTECODE"):
            self.environment.pop(name, None)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.kill()
            process.wait()

    def command(self, *arguments):
        return list(map(str, (*self.program, *arguments)))

    def start(self, *arguments, **environment):
        """What it writes goes to `log`."""
        with (self.folder / "log").open("a") as log:
            options = {"env": self.environment | environment, "cwd": self.folder, "stdout": log, "stderr": log}
            self.processes.append(subprocess.Popen(self.command(*arguments), **options))
        return self.processes[-1]

    @property
    def log(self):
        return re.sub("The worker is running as root.*\n", "", (self.folder / "log").read_text())

    @property
    def complaints(self):
        """The log, less what a monitor causes by asking before every process is up."""
        return re.sub(".* winnow.views: Unwell: .*\n", "", self.log)

    def sql(self, statement):
        url = self.environment["DATABASE_URL"]
        connection = psycopg.connect(url) if url else sqlite3.connect(self.data / "winnow.sqlite3", timeout=30)
        with closing(connection), connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def run(self, *arguments, check=True, **environment):
        options = {"env": self.environment | environment, "cwd": self.folder, "timeout": PATIENCE}
        done = subprocess.run(self.command(*arguments), capture_output=True, text=True, **options)
        assert not (check and done.returncode), done.stderr
        return done

    def rows(self, *arguments):
        return [json.loads(line) for line in self.run(*arguments).stdout.splitlines()]

    @contextmanager
    def up(self):
        """Yields the process, with the site's address as its `url`."""
        with subprocess.Popen(
            self.command("up", "--port", 0), env=self.environment, cwd=self.folder, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                process.url = re.search(r"http://\S+(?=/ )", process.stdout.readline())[0]
                yield process
            finally:
                process.send_signal(signal.SIGINT)
                process.wait(PATIENCE)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as door:
        return door.getsockname()[1]


def eventually(check):
    deadline = time.monotonic() + PATIENCE
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)
    return result
