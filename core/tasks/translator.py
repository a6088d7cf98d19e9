"""Asks a chat server for translations, and remembers its answers.

This is the only code that sends a user's text anywhere, and it runs only when they ask.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from multiprocessing import TimeoutError as NotYet
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import SplitResult, urlsplit

from singline.core.base.errors import OutputError, SinglineError
from singline.core.base.extras import needing
from singline.core.base.files import write_own_file
from singline.core.base.folders import cache_folder
from singline.core.base.progress import Progress
from singline.core.models.store import digest

if TYPE_CHECKING:
    from openai import OpenAI, OpenAIError

ENGLISH = "English"
DEFAULT_MODEL = "gpt-4o-mini"
MAX_TOKENS = 128

_OPENAI_HOST = "api.openai.com"
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
_PROMPT = (
    "Translate the user's message, a fragment of song lyrics, into {}. "
    "Reply with the translation alone, on one line."
)
_AT_ONCE = 4
_TIMEOUT_S = 120
_POLL_S = 0.1
_RATE_LIMIT_RETRIES = 12  # with the client's back-off, enough to outlast a limit per minute
_QUOTED_CHARACTERS = 200


class Endpoint(NamedTuple):
    url: str | None = None  # else $OPENAI_BASE_URL, or else OpenAI's
    model: str = DEFAULT_MODEL

    @property
    def address(self) -> SplitResult:
        url = self.url or os.environ.get("OPENAI_BASE_URL") or f"https://{_OPENAI_HOST}/v1"
        with suppress(ValueError):  # a port that is no number
            parts = urlsplit(url.strip().rstrip("/").removesuffix("/chat/completions"))
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                return parts
        raise SinglineError("The translation endpoint must be like http://localhost:8080/v1.")

    @property
    def host(self) -> str:
        return self.address.hostname or ""


class _Answer(NamedTuple):
    text: str
    translation: str = ""
    fault: str = ""  # why there is none


def check_endpoint(endpoint: Endpoint) -> None:
    """Refuse now, with no request, what could not work after the slow part of a job."""
    _client(endpoint).close()


def translations(
    texts: Iterable[str], endpoint: Endpoint, into: str, progress: Progress
) -> dict[str, str]:
    """A text is left out, with a notice, if its reply was empty, cut off or refused."""
    prompt = _PROMPT.format(into)
    found = {text: _recall(_cache_file(endpoint, prompt, text)) for text in texts}
    if wanted := [text for text in found if not found[text]]:
        # The pool's threads are daemons, so cancelling never waits for a slow server.
        with _client(endpoint) as client, ThreadPool(_AT_ONCE) as pool:
            answers = pool.imap_unordered(partial(_answer, client, endpoint, prompt), wanted)
            done = 0
            while done < len(wanted):
                progress.step(f"Translating at {endpoint.host}", done, len(wanted))
                with suppress(NotYet):
                    text, found[text], fault = answers.next(_POLL_S)
                    done += 1
                    if fault:
                        progress.notice(f'No translation of "{text[:60]}": {fault}.')
    return {text: translation for text, translation in found.items() if translation}


def _key(endpoint: Endpoint) -> str:
    """Never for a server that others on the network could overhear."""
    private = endpoint.address.scheme == "https" or endpoint.host in _THIS_COMPUTER
    return os.environ.get("OPENAI_API_KEY", "").strip() if private else ""


def _client(endpoint: Endpoint) -> "OpenAI":
    with needing("translate", "Translation"):
        from openai import OpenAI

    key = _key(endpoint)
    if not key and endpoint.host == _OPENAI_HOST:
        raise SinglineError("Set OPENAI_API_KEY to translate with OpenAI, or name another server.")
    if not (key.isascii() and key.isprintable()):
        raise SinglineError("OPENAI_API_KEY holds characters that no key has.")
    return OpenAI(api_key=key or "none", base_url=endpoint.address.geturl(), timeout=_TIMEOUT_S)


def _answer(client: "OpenAI", endpoint: Endpoint, prompt: str, text: str) -> _Answer:
    import openai

    ask = partial(_ask, endpoint=endpoint, prompt=prompt, text=text)
    try:
        try:
            answer = ask(client)
        except openai.RateLimitError as error:
            if error.code == "insufficient_quota":  # waiting does not help
                raise
            answer = ask(client.with_options(max_retries=_RATE_LIMIT_RETRIES))
    except openai.OpenAIError as error:
        if getattr(error, "code", None) == "content_filter":
            return _Answer(text, fault="the server refused it")
        # Not chained: the server's own message may repeat the key.
        raise SinglineError(_explained(error, endpoint)) from None
    if answer.translation:
        _remember(_cache_file(endpoint, prompt, text), answer.translation)
    return answer


def _ask(client: "OpenAI", endpoint: Endpoint, prompt: str, text: str) -> _Answer:
    # OpenAI has deprecated the older name, which is the only one that some other servers know.
    limit = "max_completion_tokens" if endpoint.host == _OPENAI_HOST else "max_tokens"
    settings: dict[str, Any] = {"model": endpoint.model, "temperature": 0, limit: MAX_TOKENS}
    for _ in range(2):  # an empty reply may be a passing fault
        try:
            choices = client.chat.completions.create(
                messages=[{"role": "system", "content": prompt}, {"role": "user", "content": text}],
                **settings,
            ).choices
            if not choices:
                continue
            reason, message = choices[0].finish_reason, choices[0].message
            translation = " ".join((message.content or "").split())
        except (AttributeError, TypeError, ValueError):  # the client does not validate replies
            raise SinglineError(f"{endpoint.host} does not answer as a chat server.") from None
        if reason == "length":
            return _Answer(text, fault=f"the reply was cut off at {MAX_TOKENS} tokens")
        if reason == "content_filter" or message.refusal:
            return _Answer(text, fault="the server refused it")
        if translation:
            return _Answer(text, translation)
    return _Answer(text, fault="the reply was empty")


def _explained(error: "OpenAIError", endpoint: Endpoint) -> str:
    import openai

    host, key = endpoint.host, _key(endpoint)
    if not isinstance(error, openai.APIStatusError):
        return f"The translation server at {host} does not answer."
    if isinstance(error, openai.AuthenticationError):
        if key:
            return f"{host} does not accept the key in OPENAI_API_KEY."
        return f"{host} needs a key in OPENAI_API_KEY, sent only by https or to this computer."
    said = " ".join(
        str(error.body.get("message", "") if isinstance(error.body, dict) else "").split()
    )
    said = (said.replace(key, "***") if key else said)[:_QUOTED_CHARACTERS].rstrip(".")
    return f"{host} would not translate (HTTP {error.status_code}){': ' if said else ''}{said}."


def _cache_file(endpoint: Endpoint, prompt: str, text: str) -> Path:
    name = digest(endpoint.address.geturl(), endpoint.model, prompt, text)
    return cache_folder() / "translations" / name[:2] / name


def _recall(path: Path) -> str:
    try:
        return path.read_text("utf-8")
    except (OSError, UnicodeError):
        return ""


def _remember(path: Path, translation: str) -> None:
    with suppress(OutputError):  # a full cache must not lose the answer
        write_own_file(path, translation.encode())
