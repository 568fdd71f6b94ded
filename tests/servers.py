"""A PostgreSQL and a Redis of the tests' own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg
import pytest
import redis

from tests.installations import eventually, free_port


def program(name, *folders):
    """Skips the test where the program is absent, except in CI."""
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


class Service:
    def __init__(self, port=None):
        self.port = port or free_port()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def spawn(self, command, **options):
        self.process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, **options)
        eventually(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, f"{command[0]} did not start"


class Redis(Service):
    def __init__(self, port=None, options=()):
        super().__init__(port)
        self.program, self.options = program("redis-server"), options
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def start(self):
        self.spawn([self.program, "--bind", "127.0.0.1", "--port", self.port, "--save", "", *self.options])

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        self.process.kill()
        self.process.wait()


class PostgreSQL(Service):
    def __init__(self, port=None):
        super().__init__(port)
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.programs = Path(program("initdb", *debian)).resolve().parent
        self.folder = tempfile.mkdtemp(prefix="winnow-postgresql-")
        self.numbers = count(1)
        # It refuses to run as root.
        self.options = {"cwd": self.folder, "user": "nobody" if os.geteuid() == 0 else None}
        if self.options["user"]:
            shutil.chown(self.folder, "nobody")
        options = ["--username=winnow", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        subprocess.run([self.programs / "initdb", *options, "data"], check=True, capture_output=True, **self.options)

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = ["-h", "127.0.0.1", "-p", self.port, "-k", "", "-c", "fsync=off", "-c", "max_connections=200"]
        self.spawn([self.programs / "postgres", "-D", "data", *options], stderr=subprocess.DEVNULL, **self.options)

    def answers(self):
        return psycopg.pq.PGconn.ping(self.url("postgres").encode()) == psycopg.pq.Ping.OK

    def stop(self):
        """As in a crash: nothing is finished, and the next start recovers from the log."""
        subprocess.run([self.programs / "pg_ctl", "stop", "-sD", "data", "-m", "immediate"], **self.options)
        self.process.wait()

    def url(self, database):
        return f"postgresql://winnow@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"winnow_{next(self.numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)
