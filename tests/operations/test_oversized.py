"""What is too large is refused by real processes that could not hold it."""

import gzip
import http.client
import itertools
import sys
from urllib.parse import urlsplit

import pytest

from tests.installations import MANAGE, Installation
from tests.loopback import Reply
from tests.samples import RATES, rss
from tests.servers import program

GIGABYTE = 2**30
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")


@pytest.fixture
def capped(tmp_path):
    # The cap counts what threads reserve, so their number may not follow the machine's cores.
    command = [program("prlimit"), f"--data={GIGABYTE * 3 // 4}", sys.executable, MANAGE]
    return Installation(tmp_path, command, OPENBLAS_NUM_THREADS="1")


@pytest.fixture(scope="module")
def bomb():
    """Two gigabytes in two megabytes."""
    return gzip.compress(b" " * 2**24) * 128


def endless(opening, kind):
    return Reply(
        itertools.chain([opening], itertools.repeat(b"<p>More news.</p>" * 4096)), headers={"Content-Type": kind}
    )


def test_feeds_pages_and_compressed_replies(capped, server, bomb):
    urls = [
        server.serve("/feed", endless(b"<rss><channel>", "application/rss+xml")),
        server.serve("/page", endless(b"<html><body>", "text/html")),
        server.serve("/encoded", Reply(bomb, headers={"Content-Encoding": "gzip"})),
        server.serve("/good", rss(("https://herald.example/1", RATES))),
    ]
    *refused, good = capped.rows("preview", *urls)
    assert ["limit" in row["error"] for row in refused] == [True] * 3
    assert good["title"] == RATES[0]


def test_a_compressed_file(capped, bomb):
    (capped.folder / "news.jsonl.gz").write_bytes(bomb)
    done = capped.run("import_articles", "news.jsonl.gz", check=False)
    assert (done.returncode, "MB" in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr


def test_an_upload_is_refused_before_it_is_sent(tmp_path):
    with Installation(tmp_path).up() as site:
        connection = http.client.HTTPConnection(urlsplit(site.url).netloc, timeout=60)
        headers = {"Content-Length": str(GIGABYTE), "Content-Type": "multipart/form-data; boundary=x"}
        connection.request("POST", "/accounts/login/", b"--x\r\n", headers)
        reply = connection.getresponse()
        assert (reply.status, b"up to 8 MB" in reply.read()) == (413, True)
        connection.close()
