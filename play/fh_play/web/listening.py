"""A socket to listen on, and the addresses at which it can be reached."""

import errno
import socket

import psutil

from fh_env import FhError
from fh_play.web.guard import is_wildcard

LOOPBACK = "127.0.0.1"
_PORTS_TRIED = 10
_ANY_PORT = 0
_BACKLOG = 1024  # After a restart, every page comes back at once.


def listen(host: str, port: int, exactly: bool = False) -> socket.socket:
    """Listen on `port`. Unless it must be `exactly` that, a busy one gives way to one just above it, or else any."""
    family = socket.AF_INET6 if _is_ipv6(host) else socket.AF_INET
    nearby_ports = range(port, min(port + _PORTS_TRIED, 2**16))
    for candidate in [port] if exactly else [*nearby_ports, _ANY_PORT]:
        try:
            listener = socket.create_server((host, candidate), family=family, backlog=_BACKLOG)
        except (OSError, TypeError) as error:  # The second is for a name that cannot be encoded.
            if isinstance(error, OSError) and error.errno in (errno.EADDRINUSE, errno.EACCES):
                continue
            raise FhError(f"cannot listen on {host!r:.60}: give one of this machine's addresses") from error
        # Connections inherit this. Without it, each reply waits 40 ms between its headers and its body.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    raise FhError(f"port {port} is busy or barred on {host}: choose another with --port")


def addresses(host: str) -> list[str]:
    """Return the addresses to put in links to a server on `host`, with the one for this machine's browser first."""
    if not is_wildcard(host):
        return [f"[{host}]" if _is_ipv6(host) else host]
    if _is_ipv6(host):
        return ["[::1]", socket.gethostname()]
    others = [address for address in _own_addresses() if not address.startswith("127.")]
    return [LOOPBACK, *others] if others else [LOOPBACK, socket.gethostname()]


def _is_ipv6(host: str) -> bool:
    return ":" in host


def _own_addresses() -> list[str]:
    interfaces = psutil.net_if_addrs().values()
    return [each.address for interface in interfaces for each in interface if each.family == socket.AF_INET]
