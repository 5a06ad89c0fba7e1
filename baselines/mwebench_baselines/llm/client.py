"""Send requests side by side. One that fails for good stops the run: it is never scored."""

import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from mwebench.base.extras import needing
from mwebench.base.faults import InputError, counted, quoted, refusal
from mwebench.base.home import offline, tell
from mwebench_baselines.llm import cache
from mwebench_baselines.llm.cache import Reply, Request
from mwebench_baselines.llm.server import KEY, URL, Server
from mwebench_baselines.progress import progress

if TYPE_CHECKING:
    from openai import OpenAI

_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_REAL_KEY = 16
"""A shorter key is a dummy such as "none", which an answer may well hold as a word."""

_CHECK_ADDRESS = f"Check {URL}, which usually ends in /v1."
_REMEDIES = {
    400: "If it takes no schema, give `--set output=text`; if the input is long, fewer examples.",
    401: f"Check {KEY}.",
    403: f"Check {KEY}.",
    404: f"Check the model's name. {_CHECK_ADDRESS}",
    429: "Lower MWEBENCH_LLM_CONCURRENCY, or check your quota.",
}


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


def replies_to(requests: Sequence[Request], server: Server) -> list[Reply]:
    """A reply for each request. Only those that are not in the cache are sent, each once."""
    paths = [cache.path_of(server.url, request) for request in requests]
    distinct = dict(zip(paths, requests, strict=True))
    replies = {path: reply for path in distinct if (reply := cache.read(path))}
    if new := {path: request for path, request in distinct.items() if path not in replies}:
        check_allowed(server)
        tell(f"Sending {counted(len(new), 'request')} to {server.name}; {len(replies):,} cached.")
        with needing("baselines", "The llm system"), _client(server) as client:
            replies |= _send_all(client, server, new)
    return [replies[path] for path in paths]


def check_allowed(server: Server) -> None:
    if offline() and not server.is_loopback:
        cause = f"MWEBENCH_OFFLINE forbids sending text to {server.name}"
        raise refusal(cause, "Use a server on this machine, or unset it.")


def _client(server: Server) -> "OpenAI":
    """It retries on time-outs, lost connections, 429 and 5xx, backing off or as the server asks."""
    import openai

    def set_headers(request: Any) -> None:
        # The client adds keys and IDs from OPENAI_ variables, which are not meant for any server.
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if server.authorization:
            request.headers["Authorization"] = server.authorization

    # A redirect, or a proxy before a local server, would take the text somewhere else.
    http = openai.DefaultHttpxClient(
        follow_redirects=False,
        trust_env=not server.is_loopback,
        event_hooks={"request": [set_headers]},
    )
    return openai.OpenAI(
        base_url=server.url,
        api_key="unused",
        timeout=server.pace.timeout,
        max_retries=server.pace.retries,
        http_client=http,
    )


def _send_all(
    client: "OpenAI", server: Server, requests: Mapping[Path, Request]
) -> dict[Path, Reply]:
    replies: dict[Path, Reply] = {}
    stopping = threading.Event()

    def fetch(path: Path) -> None:
        if stopping.is_set():
            return
        try:
            replies[path] = _send(client, server, requests[path])
            cache.write(path, replies[path])
        except Exception:
            stopping.set()
            raise

    try:
        # Leaving the pool waits for the requests in flight, whose answers are paid for.
        with ThreadPoolExecutor(server.pace.concurrency) as pool:
            try:
                with progress(f"Asking {server.name}", len(requests)) as advance:
                    for done in as_completed([pool.submit(fetch, path) for path in requests]):
                        done.result()
                        advance(1)
            finally:
                stopping.set()
    except (InputError, KeyboardInterrupt):
        if replies:
            tell(f"Kept {counted(len(replies), 'new answer')}: the same command goes on from here.")
        raise
    return replies


def _send(client: "OpenAI", server: Server, request: Request) -> Reply:
    """The errors are not chained, since theirs may hold the key."""
    import openai

    try:
        content = client.post("/chat/completions", body=dict(request), cast_to=bytes)
    except openai.APITimeoutError:
        cause = f"{server.name} gave no answer in {server.pace.timeout:g} s"
        remedy = "Raise MWEBENCH_LLM_TIMEOUT, or lower MWEBENCH_LLM_CONCURRENCY."
        raise refusal(cause, remedy) from None
    except openai.APIConnectionError as error:
        cause = f"{server.name} cannot be reached ({server.without_secrets(str(error.__cause__))})"
        raise refusal(cause, f"Check that it is running. {_CHECK_ADDRESS}") from None
    except openai.APIStatusError as error:
        if error.code == "content_filter":
            # The server has judged this text, and would do so again.
            return Reply("")
        status, said = error.status_code, server.without_secrets(error.response.text)
        usual = _CHECK_ADDRESS if status < 400 else "See the server's log."
        cause = f"{server.name} answered {status}: {quoted(' '.join(said.split()), 300)}"
        raise refusal(cause, _REMEDIES.get(status, usual)) from None
    try:
        completion = msgspec.json.decode(content, type=_Completion)
        choice, usage = completion.choices[0], completion.usage or _Usage()
    except (ValueError, msgspec.DecodeError, IndexError):
        raise refusal(f"{server.name} gave no chat completion", _CHECK_ADDRESS) from None
    if choice.finish_reason in {"error", "abort"}:
        raise refusal(f"{server.name} broke off an answer", "See the server's log.")
    text = server.without_secrets(choice.message.content or "", _REAL_KEY)
    tokens = usage.prompt_tokens or 0, usage.completion_tokens or 0
    return Reply(text, choice.finish_reason == "length", *tokens)
