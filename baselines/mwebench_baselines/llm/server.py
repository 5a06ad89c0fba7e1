"""Which server is asked, and how. It comes from the environment alone.

So no entry, command or model folder can hold a secret, or choose where text and a key are sent.
"""

import base64
import ipaddress
import os
from dataclasses import dataclass, field, fields
from urllib.parse import unquote, urlsplit

from mwebench.base.faults import InputError, refusal
from mwebench_baselines.settings import configure, setting

_PREFIX = "MWEBENCH_LLM_"
URL, KEY = f"{_PREFIX}URL", f"{_PREFIX}KEY"
_EXAMPLE = f"Set {URL} to the server's address, in the form http://HOST:PORT/v1."


@dataclass(frozen=True)
class Pace:
    """Each is read from a variable such as MWEBENCH_LLM_TIMEOUT. None shapes an answer."""

    concurrency: int = setting(8, "Requests in flight at once.", 1, 512)
    timeout: float = setting(300.0, "Seconds to wait for an answer.", 0.01, 86_400)
    retries: int = setting(6, "Further tries of a request that fails.", 0, 100)


@dataclass(frozen=True)
class Server:
    """`url` has no user name or password. `authorization` is the header, or empty."""

    url: str
    pace: Pace
    authorization: str = field(default="", repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return host == "localhost" or ipaddress.ip_address(host).is_loopback
        except ValueError:
            return False

    @property
    def name(self) -> str:
        """For messages. Some gateways have a token in the path, so that is left out."""
        return urlsplit(self.url).netloc

    def without_secrets(self, text: str, shortest: int = 1) -> str:
        """Servers repeat a key that they reject."""
        for secret in sorted(self.secrets, key=len, reverse=True):
            if len(secret) >= shortest:
                text = text.replace(secret, "[hidden]")
        return text


def required_server() -> Server:
    if server := find_server():
        return server
    raise refusal("llm sends corpus text to a server, and so has no default one", _EXAMPLE)


def find_server() -> Server | None:
    """No message repeats the address, since it may hold a password."""
    address, key = (os.environ.get(name, "").strip() for name in (URL, KEY))
    if not address:
        return None
    try:
        parts = urlsplit(address)
        is_web = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or "@" in parts.path or parts.query or parts.fragment or not _is_plain(address):
        remedy = f'{_EXAMPLE} It can have no "?" or "#", and a password must be percent-encoded.'
        raise refusal(f"{URL} is not the address of a server", remedy)
    if not _is_plain(key):
        raise refusal(f"{KEY} has a space or an unusual character in it", "Copy the key again.")
    login, _, host = parts.netloc.rpartition("@")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    url = f"{parts.scheme}://{host.lower()}{path}"
    if not login:
        return Server(url, _pace(), f"Bearer {key}" if key else "", (key,))
    if key:
        raise refusal(f"there is both a login in {URL} and a key in {KEY}", "Give only one.")
    user, _, password = login.partition(":")
    token = base64.b64encode(f"{unquote(user)}:{unquote(password)}".encode()).decode()
    secret = password or user
    return Server(url, _pace(), f"Basic {token}", (token, secret, unquote(secret)))


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable() and " " not in text


def _pace() -> Pace:
    given = {one.name: os.environ.get(_PREFIX + one.name.upper()) for one in fields(Pace)}
    try:
        return configure(Pace, {name: value for name, value in given.items() if value})
    except InputError as error:
        name, _, cause = error.faults[0].cause.partition(" ")
        raise refusal(f"{_PREFIX}{name.upper()} {cause}", error.faults[0].remedy) from None
