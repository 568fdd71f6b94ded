"""A whole Winnow in a folder of its own, driven through its commands as an operator would."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
PATIENCE = 120


class Installation:
    def __init__(self, folder, **environment):
        self.folder = folder
        self.environment = os.environ | {"WINNOW_DATA_DIR": str(folder / "data")} | environment
        del self.environment["DJANGO_SETTINGS_MODULE"]

    def command(self, *arguments):
        return [sys.executable, str(MANAGE), *map(str, arguments)]

    def run(self, *arguments, check=True, **environment):
        done = subprocess.run(
            self.command(*arguments), env=self.environment | environment, capture_output=True, text=True, timeout=300
        )
        assert not (check and done.returncode), done.stderr
        return done

    def rows(self, *arguments):
        return [json.loads(line) for line in self.run(*arguments).stdout.splitlines()]

    @contextmanager
    def up(self):
        """Yields the process, with the site's address as its `url`."""
        with subprocess.Popen(
            self.command("up", "--port", 0), env=self.environment, stdout=subprocess.PIPE, text=True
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
