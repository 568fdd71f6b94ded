"""Which addresses Winnow may connect to."""

import ipaddress
import socket
from collections.abc import Sequence
from typing import Any

from django.conf import settings

from scraper.errors import Refused

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")


def is_own(host: str) -> bool:
    """Whether the operator has named this host in WINNOW_FETCH_ALLOW."""
    return _bare(host) in map(_bare, settings.FETCH_ALLOW)


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        # Several kinds of IPv6 address are an IPv4 one in disguise.
        inner = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        return is_public(str(inner)) if inner else ip in _GLOBAL_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast


def addresses(host: str, port: int, visitor: bool) -> Sequence[tuple[socket.AddressFamily, Any]]:
    """Where to connect. The caller must use these very addresses: a second look-up could give others."""
    own = is_own(host) and not visitor
    if settings.OFFLINE and not own:
        raise Refused(f"Winnow is offline (WINNOW_OFFLINE), so it did not contact {host}.")
    found = [(row[0], row[4]) for row in socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)]
    if not own and not all(is_public(str(address[0])) for _, address in found):
        hint = "" if visitor else " If the host is yours, add it to WINNOW_FETCH_ALLOW."
        raise Refused(f"{host} is a private address, which Winnow does not fetch.{hint}")
    return found


def _bare(host: str) -> str:
    return host.lower().strip("[]").removesuffix(".")
