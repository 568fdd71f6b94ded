"""The one module that makes outbound requests: http(s) only, to public addresses, within a time and a size."""

import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urljoin

import requests
import urllib3
from django.utils import timezone
from requests.adapters import HTTPAdapter
from requests.structures import CaseInsensitiveDict
from urllib3.connection import HTTPConnection, HTTPSConnection
from w3lib.encoding import html_to_unicode

from scraper import guard
from scraper.dates import parse_date
from scraper.errors import BadAddress, BadStatus, NotYet, Refused, ScraperError
from scraper.urls import host_of, origin_of

AGENT = "Winnow"
USER_AGENT = f"{AGENT}/1.0 (self-hosted news aggregator)"
MAX_BYTES = 10_000_000
SECONDS = 20.0
MAX_REDIRECTS = 8
USUAL_WAIT = 15 * 60
LONGEST_WAIT = 24 * 3600

_CONNECT_SECONDS = 6
_PERMANENT = (301, 308)
_REDIRECTS = (*_PERMANENT, 302, 303, 307)
_CREDENTIALS = ("authorization", "cookie", "x-api-key", "x-goog-api-key")
_PHRASES = {status.value: status.phrase for status in HTTPStatus}
_MEANINGS = {
    401: "it wants a login",
    403: "it refuses Winnow's requests",
    404: "there is nothing at this address",
    410: "this address is gone for good",
}


@dataclass(frozen=True, slots=True)
class Response:
    # The address that answered, after any redirects.
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    # There were redirects, and all were permanent.
    moved: bool = False

    def text(self) -> str:
        return html_to_unicode(self.headers.get("Content-Type"), self.body)[1]

    def require_ok(self) -> "Response":
        if 200 <= self.status < 300:
            return self
        answer = f"{host_of(self.url)} answered {self.status} {_PHRASES.get(self.status, '')}".rstrip()
        if self.status == 429 or (self.status == 503 and "Retry-After" in self.headers):
            raise NotYet(f"{answer}: it asks Winnow to wait.", self.retry_after(), asked=True)
        meaning = _MEANINGS.get(self.status, "the fault is at its end" if self.status >= 500 else "")
        raise BadStatus(f"{answer}: {meaning}." if meaning else f"{answer}.", self.status)

    def retry_after(self, usual: float = USUAL_WAIT) -> float:
        """The seconds that the server asks us to wait, within reason."""
        value = self.headers.get("Retry-After", "").strip()
        if moment := None if value.isdecimal() else parse_date(value):
            usual = (moment - timezone.now()).total_seconds()
        return min(max(float(value) if value.isdecimal() else usual, 1), LONGEST_WAIT)


def get(
    url: str,
    *,
    headers: Mapping[str, str] | None = None,
    visitor: bool = False,
    max_bytes: int = MAX_BYTES,
    seconds: float = SECONDS,
    on_redirect: Callable[[str], object] | None = None,
) -> Response:
    """The reply, whatever its status. The limits cover the whole exchange, redirects and decompression included.

    `visitor` marks an address that did not come from the operator, to which WINNOW_FETCH_ALLOW does not apply.
    `on_redirect` sees each new address first, and may raise to stop there.
    """
    url = url.strip()
    sent = {"User-Agent": USER_AGENT, "Accept": "*/*", "Accept-Encoding": "gzip, deflate", **(headers or {})}
    statuses: list[int] = []
    with _watched(visitor, seconds) as watch:
        while len(statuses) <= MAX_REDIRECTS:
            response = _exchange(url, sent, max_bytes, watch)
            if response.status not in _REDIRECTS or not response.headers.get("Location"):
                return replace(response, moved=bool(statuses) and all(status in _PERMANENT for status in statuses))
            statuses.append(response.status)
            previous, url = url, _target(response)
            if origin_of(url) != origin_of(previous):
                sent = {name: value for name, value in sent.items() if name.lower() not in _CREDENTIALS}
            if on_redirect:
                on_redirect(url)
    raise BadStatus(f"{host_of(url)} redirects more than {MAX_REDIRECTS} times, or in a circle.", statuses[-1])


@dataclass
class _Watch:
    """Ends a request on time. A socket's own timeout starts again with each byte, so a trickle would outlast it."""

    visitor: bool
    seconds: float
    started: float = field(default_factory=time.monotonic)
    sockets: list[socket.socket] = field(default_factory=list)

    def left(self) -> float:
        return self.started + self.seconds - time.monotonic()

    def cut(self) -> None:
        for open_socket in self.sockets:
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)

    def check(self, host: str) -> None:
        if self.left() <= 0:
            raise ScraperError(f"{host} did not finish answering within {self.seconds:g} seconds.")


_watch: ContextVar[_Watch] = ContextVar("watch")


@contextmanager
def _watched(visitor: bool, seconds: float) -> Iterator[_Watch]:
    watch = _Watch(visitor, seconds)
    timer = threading.Timer(seconds, watch.cut)
    timer.daemon = True
    timer.start()
    token = _watch.set(watch)
    try:
        yield watch
    finally:
        _watch.reset(token)
        timer.cancel()
        timer.join()
        for open_socket in watch.sockets:
            open_socket.close()


class _Connection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        """Checks the address as the socket opens, so that no spelling of it and no trick of DNS gets past."""
        watch = _watch.get()
        failure = OSError()
        for family, address in guard.addresses(self.host, self.port, watch.visitor):
            watch.check(self.host)
            with socket.socket(family) as opened:
                opened.settimeout(max(min(watch.left(), _CONNECT_SECONDS), 0.01))
                try:
                    opened.connect(address)
                except OSError as error:
                    failure = error
                    continue
                # TLS takes over the socket it is given, so the watch needs a handle of its own.
                watch.sockets.append(opened.dup())
                watch.check(self.host)
                opened.settimeout(watch.seconds)
                return opened.dup()
        raise failure


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


class _Adapter(HTTPAdapter):
    """Used without a Session, which would read a redirect's body without limit and honour proxy variables."""

    def init_poolmanager(self, *args: Any, **options: Any) -> None:
        self.poolmanager = urllib3.PoolManager()
        self.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        if isinstance(conn, _SecurePool):
            conn.conn_kw["ssl_context"] = _tls()


@cache
def _tls() -> ssl.SSLContext:
    """Made once: reading the certificate authorities takes longer than parsing a feed."""
    context = ssl.create_default_context()
    context.load_verify_locations(requests.utils.DEFAULT_CA_BUNDLE_PATH)
    return context


def _exchange(url: str, headers: Mapping[str, str], max_bytes: int, watch: _Watch) -> Response:
    host = host_of(url)
    adapter = _Adapter()
    try:
        with adapter.send(requests.Request("GET", url, headers).prepare(), stream=True, timeout=watch.seconds) as reply:
            body = b"" if reply.status_code in _REDIRECTS else _body(reply, max_bytes, host)
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        watch.check(host)
        # The libraries' messages quote the address and the headers, either of which may hold a key.
        raise ScraperError(_explain(error, host)) from None
    finally:
        adapter.close()
    # A reply that was cut off can look complete.
    watch.check(host)
    return Response(url, reply.status_code, CaseInsensitiveDict(reply.headers), body)


def _body(reply: requests.Response, max_bytes: int, host: str) -> bytes:
    chunks, size = [], 0
    for chunk in reply.iter_content(65536):
        size += len(chunk)
        if size > max_bytes:
            raise Refused(f"The reply from {host} is over the limit of {max_bytes:,} bytes.")
        chunks.append(chunk)
    return b"".join(chunks)


def _target(redirect: Response) -> str:
    # Headers arrive decoded as Latin-1, whatever their bytes were.
    location = quote(redirect.headers["Location"].strip(), safe="%/:?#[]@!$&'()*+,;=", encoding="latin-1")
    try:
        target = urljoin(redirect.url, location)
        host_of(target)
    except (BadAddress, ValueError):
        raise Refused(f"{host_of(redirect.url)} redirects to something that is not a web address.") from None
    return target


_CAUSES: tuple[tuple[type[BaseException], str], ...] = (
    (socket.gaierror, "The name {} was not found. Check its spelling, and this server's network."),
    (ssl.SSLCertVerificationError, "The security certificate of {} is expired, self-signed or for another name."),
    (ssl.SSLError, "A secure connection to {} could not be set up."),
    (ConnectionRefusedError, "{} refused the connection."),
    (TimeoutError, "{} did not answer in time."),
    (requests.exceptions.ContentDecodingError, "The compressed reply from {} is damaged."),
    (requests.exceptions.ChunkedEncodingError, "The reply from {} broke off part-way."),
    (ConnectionError, "{} closed the connection without answering."),
    (ValueError, "The request to {} could not be written: its address or key has a character that is not allowed."),
)


def _explain(error: BaseException, host: str) -> str:
    chain = [error]
    while cause := chain[-1].__cause__ or chain[-1].__context__:
        chain.append(cause)
    known = (words for kind, words in _CAUSES if any(isinstance(link, kind) for link in chain))
    return next(known, "{} could not be reached.").format(host)
