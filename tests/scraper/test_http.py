import gzip
import itertools
import shutil
import socket
import ssl
import subprocess
import time

import pytest

from scraper import guard, http
from scraper.errors import BadAddress, Refused, ScraperError
from tests.loopback import Reply, Server


def redirect(target, status=302):
    return Reply(status=status, headers={"Location": target})


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "192.168.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "::1", "::"),
        *("fd00::1", "fe80::1", "ff0e::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_private_addresses_in_any_disguise(address):
    assert not guard.is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_public_addresses(address):
    assert guard.is_public(address)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1"])
def test_a_private_host_is_refused_unless_allowed(server, settings, host):
    settings.OFFLINE, settings.FETCH_ALLOW = False, []
    with pytest.raises(Refused, match="private address"):
        http.get(f"http://{host}:{server.server_port}/")
    assert not server.requests


@pytest.mark.parametrize("offline", [True, False])
def test_a_visitor_cannot_reach_the_operators_hosts(server, settings, offline):
    settings.OFFLINE = offline
    with pytest.raises(Refused):
        http.get(server.url, visitor=True)
    assert not server.requests


def test_each_redirect_is_checked(server, settings):
    settings.OFFLINE = False
    with Server("127.0.0.2") as inner:
        with pytest.raises(Refused, match="private address"):
            http.get(server.serve("/", redirect(inner.url)))
        assert not inner.requests


def test_offline_refuses_before_looking_a_name_up(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **options: pytest.fail("a name was looked up"))
    with pytest.raises(Refused, match="offline"):
        http.get("https://herald.example/")


def test_only_http_is_spoken(server, tmp_path):
    with pytest.raises(BadAddress):
        http.get(tmp_path.as_uri())
    with pytest.raises(Refused, match="not a web address"):
        http.get(server.serve("/", redirect(tmp_path.as_uri())))


def test_a_proxy_variable_does_not_get_round_the_guard(server, monkeypatch):
    with Server() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert http.get(server.serve("/", "direct")).body == b"direct"
        assert not proxy.requests


def test_a_key_does_not_follow_a_redirect_elsewhere(server):
    with Server() as other:
        http.get(server.serve("/", redirect(other.url)), headers={"X-Api-Key": "k", "Authorization": "k"})
        sent = other.requests[0].headers
    assert (sent["X-Api-Key"], sent["Authorization"], sent["User-Agent"]) == (None, None, http.USER_AGENT)


def test_a_circle_of_redirects_ends(server):
    with pytest.raises(ScraperError, match="circle"):
        http.get(server.serve("/", redirect("/")))


def test_the_size_limit_counts_unpacked_bytes(server):
    url = server.serve("/", Reply(gzip.compress(bytes(200_000)), headers={"Content-Encoding": "gzip"}))
    assert len(http.get(url, max_bytes=200_000).body) == 200_000
    with pytest.raises(Refused, match="limit of 199,999"):
        http.get(url, max_bytes=199_999)


def test_an_endless_reply_is_cut_off(server):
    with pytest.raises(Refused, match="limit"):
        http.get(server.serve("/", Reply(itertools.repeat(bytes(65536)))))


def test_a_trickle_costs_only_the_time_limit(server):
    drops = (time.sleep(0.02) or b"x" for _ in itertools.count())
    with pytest.raises(ScraperError, match=r"within 0\.3 seconds"):
        http.get(server.serve("/", Reply(drops)), seconds=0.3)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_silent_server_costs_only_the_time_limit(scheme):
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(ScraperError, match=r"within 0\.2 seconds"):
        http.get(f"{scheme}://127.0.0.1:{silent.getsockname()[1]}/", seconds=0.2)


def test_a_reply_that_breaks_off_is_an_error(server):
    with pytest.raises(ScraperError, match="broke off"):
        http.get(server.serve("/", Reply(iter([b"half"]), headers={"Content-Length": "100"})))


def test_errors_name_the_cause_and_no_key(server):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ScraperError, match=r"^127\.0\.0\.1 refused the connection\.$"):
            http.get(f"http://127.0.0.1:{deaf.getsockname()[1]}/?key=secret")
    with pytest.raises(ScraperError, match="not allowed") as raised:
        http.get(server.url, headers={"X-Api-Key": "secret\nkey"})
    assert "secret" not in str(raised.value)


@pytest.fixture
def secure(tmp_path):
    """A server with a self-signed certificate for 127.0.0.1 alone, and that certificate."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -days 2"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server = Server()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    http._tls.cache_clear()
    with server:
        yield server.serve("/", "secret").replace("http:", "https:"), certificate
    http._tls.cache_clear()


def test_an_unknown_certificate_is_refused(secure):
    with pytest.raises(ScraperError, match="security certificate"):
        http.get(secure[0])


def test_a_trusted_certificate_serves_only_its_own_name(secure, settings, monkeypatch):
    url, certificate = secure
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    settings.FETCH_ALLOW = ["127.0.0.1", "localhost"]
    assert http.get(url).body == b"secret"
    with pytest.raises(ScraperError, match="security certificate"):
        http.get(url.replace("127.0.0.1", "localhost"))
