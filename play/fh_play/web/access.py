"""How a server may be reached, and by whom."""

import dataclasses
import urllib.parse

from fh_env import FhError

_USUAL_PORTS = {"http": 80, "https": 443}


@dataclasses.dataclass(frozen=True)
class Access:
    """Whom a server lets in. By default that is one person, on this computer."""

    host: str | None = None
    """The address that it was told to listen on, if it was told."""
    token: str | None = None
    """A secret that every request needs, which the link holds."""
    is_shared: bool = False
    """Whether each browser is a visitor of its own, within limits. Otherwise everyone is the owner."""
    public_origin: str | None = None
    """The address of a proxy in front of it, as `origin_of` gives it."""

    @property
    def is_secure(self) -> bool:
        """Whether visitors come by HTTPS."""
        return self.public_origin is not None and self.public_origin.startswith("https:")


def origin_of(url: str) -> str:
    """Return a site's address as a browser writes it in `Origin`, or raise `FhError` if it is not a whole site's."""
    refusal = FhError(f"--public-url takes an address with no path, such as https://cards.example.org, not {url!r:.80}")
    try:
        parts = urllib.parse.urlsplit(url.strip())
        name = (parts.hostname or "").encode("idna").decode()
        port = parts.port
    except ValueError as error:
        raise refusal from error
    has_more = parts.path.strip("/") or parts.query or parts.fragment or parts.username
    if parts.scheme not in _USUAL_PORTS or not name or has_more:
        raise refusal
    if ":" in name:
        name = f"[{name}]"
    if port in (None, _USUAL_PORTS[parts.scheme]):
        return f"{parts.scheme}://{name}"
    return f"{parts.scheme}://{name}:{port}"
