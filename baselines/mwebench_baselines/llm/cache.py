"""A server's replies, kept on disk as each arrives, so that a run resumes and nothing is paid twice.

Each reply is a file of its own, so any number of processes can share the cache.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from mwebench.base import files
from mwebench.base.home import home

Request = Mapping[str, Any]
"""The whole body of a chat completion request."""


class Reply(msgspec.Struct):
    """`is_cut` if the answer ran into the limit on tokens. The counts are the server's."""

    text: str
    is_cut: bool = False
    input_tokens: int = 0
    output_tokens: int = 0


def path_of(url: str, request: Request) -> Path:
    """Named by the whole request, and by the server, since one name can mean several models."""
    name = hashlib.sha256(json.dumps([url, request], sort_keys=True).encode()).hexdigest()
    return home() / "cache" / "llm" / name[:2] / f"{name[2:]}.json"


def read(path: Path) -> Reply | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Reply)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def write(path: Path, reply: Reply) -> None:
    files.write(path, msgspec.json.encode(reply))
