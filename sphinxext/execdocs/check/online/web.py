"""One HTTP request, with patience for a rate limit."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import InvalidHeader, MaxRetryError
from urllib3.util import Retry

Answer = tuple[str, str] | None  # a rule and its message, or all is well
_SECONDS = 20
_LONGEST_WAIT = 10


class CouldNotAskError(Exception):
    """No answer came, or one that says nothing of whether the name exists."""


class _BriefRetry(Retry):
    """Gives up at once where a server asks for a long wait."""

    def increment(self, *arguments: Any, **named: Any) -> "_BriefRetry":
        response = named.get("response")
        if response is not None and (self.get_retry_after(response) or 0) > _LONGEST_WAIT:
            raise MaxRetryError(named["_pool"], "")  # urllib3 then hands the response over
        return super().increment(*arguments, **named)

    def parse_retry_after(self, retry_after: str) -> float:
        try:
            return super().parse_retry_after(retry_after)
        except (InvalidHeader, ValueError, OverflowError):
            return 0


_RETRY = _BriefRetry(
    total=2,
    connect=0,
    read=False,
    other=0,
    status_forcelist=(429, 502, 503, 504),
    backoff_factor=0.5,
    raise_on_status=False,
)


def is_loopback(url: str) -> bool:
    """Whether the address is on this host."""
    try:
        return bool(re.fullmatch(r"localhost|127(\.\d+){3}|::1", urlsplit(url).hostname or ""))
    except ValueError:
        return False


def request(
    method: str, url: str, headers: Mapping[str, str], query: Mapping[str, str] | None = None
) -> requests.Response:
    """Follows redirects. On one to another host or port, requests drops the token."""
    try:
        with requests.Session() as session:
            session.trust_env = not is_loopback(url)  # A proxy cannot reach this host's servers.
            session.auth = lambda prepared: prepared  # Keeps ~/.netrc from replacing the token.
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
            return session.request(method, url, query, headers=headers, timeout=_SECONDS)
    except (requests.RequestException, ValueError) as error:
        # The error's own text may quote a header, and with it a token.
        host = re.sub(r"^\w+://(?:[^/]*@)?([^/]*).*", r"\1", url)
        raise CouldNotAskError(f"no answer from {host} ({type(error).__name__})") from None


def json_of(response: requests.Response) -> dict[str, Any]:
    """The object in a good response."""
    if response.status_code != 200:
        raise refusal(response)
    try:
        body = response.json()
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise CouldNotAskError(f"{urlsplit(response.url).netloc} did not answer in JSON")
    return body


def refusal(response: requests.Response) -> CouldNotAskError:
    """What a response with a bad status means."""
    status = response.status_code
    meaning = {
        401: "it wants a login, so the name is private or wrong",
        403: "access is denied",
        429: "too many requests, so try again later",
    }.get(status, "try again later")
    return CouldNotAskError(f"{urlsplit(response.url).netloc} answered {status}; {meaning}")
