"""A running Winnow, with a feed that a test adds to."""

import os
import signal
from contextlib import contextmanager

import requests

from tests.installations import PATIENCE, eventually
from tests.samples import CRICKET, RATES, TELESCOPE, rss

HASTY = {"WINNOW_RETRY_SECONDS": "2", "WINNOW_POLL_SECONDS": "1", "DJANGO_SETTINGS_MODULE": "tests.operations.saboteur"}
PASSWORD = "a long test phrase"


class Newsroom:
    def __init__(self, winnow, server, first):
        self.winnow, self.entries, self.unscreenable, self.url = winnow, [], set(), ""
        self.publish(first)
        winnow.run("sources", "add", server.serve("/feed", lambda request: rss(*self.entries)))

    def publish(self, count, word="Report"):
        """Returns the new links."""
        numbers = range(len(self.entries), len(self.entries) + count)
        docs = [(number, *(CRICKET, RATES, TELESCOPE)[number % 3]) for number in numbers]
        new = [(f"https://outlet{n % 7}.example/{n}", (f"{word} {n}: {title}", text)) for n, title, text in docs]
        self.entries = self.entries + new
        return [link for link, _ in new]

    def articles(self):
        rows = self.winnow.sql("SELECT url, status, score, story_id FROM aggregator_article")
        assert all(score is not None and story for _, status, score, story in rows if status != "pending")
        return sorted((url, status == "pending") for url, status, _, _ in rows)

    def settles(self):
        """Every item is there once, and screened. None was ever seen to be shown without a score."""
        expected = sorted((link, link in self.unscreenable) for link, _ in self.entries)
        eventually(lambda: self.articles() == expected)
        shown = self.winnow.sql("SELECT count(*) FROM aggregator_article WHERE status = 'shown'")
        assert shown == self.winnow.sql("SELECT sum(article_count) FROM aggregator_story")
        eventually(lambda: not self.unwell())

    def unwell(self):
        try:
            reply = requests.get(f"{self.url}/healthz", timeout=PATIENCE)
        except requests.ConnectionError:
            return {"web": "down"}
        faults = {part: state for part, state in reply.json().items() if state != "ok"}
        assert reply.status_code == (503 if faults else 200)
        return faults

    @contextmanager
    def in_mid_batch(self):
        """Yields the id of a worker that has written part of a batch, and not committed it."""
        trap = self.winnow.data / "trap"
        trap.touch()
        self.publish(20), self.publish(1, "Stall"), self.publish(20)
        try:
            yield int(eventually(trap.read_text))
        finally:
            trap.unlink()

    def kill_in_mid_batch(self):
        with self.in_mid_batch() as worker:
            os.kill(worker, signal.SIGKILL)


class Reader(requests.Session):
    def __init__(self, url):
        super().__init__()
        self.url = url

    def submit(self, path, **fields):
        if "csrftoken" not in self.cookies:
            self.get(f"{self.url}/accounts/login/")
        token = {"csrfmiddlewaretoken": self.cookies["csrftoken"]}
        return self.post(self.url + path, fields | token, allow_redirects=False)

    def sign_up(self, name):
        assert self.submit("/accounts/signup/", username=name, password1=PASSWORD).status_code == 302
        return self
