"""One HTTP request, with patience for a rate limit."""

import re
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import requests

Answer = tuple[str, str] | None  # a rule and its message, or all is well
_SECONDS = 20
_ATTEMPTS = 3
_LONGEST_WAIT = 10


class CouldNotAsk(Exception):
    """No answer came, or one that says nothing of whether the name exists."""


def is_loopback(url: str) -> bool:
    try:
        return bool(re.fullmatch(r"localhost|127(\.\d+){3}|::1", urlsplit(url).hostname or ""))
    except ValueError:
        return False


def request(
    method: str, url: str, headers: Mapping[str, str], query: Mapping[str, str] | None = None
) -> requests.Response:
    """Follows redirects. On one to another host or port, requests drops the token."""
    for attempt in range(1, _ATTEMPTS + 1):
        response = _send(method, url, headers, query)
        if response.status_code not in {429, 502, 503, 504}:
            break
        asked = response.headers.get("Retry-After", "")
        wait = int(asked) if re.fullmatch("[0-9]{1,9}", asked) else attempt
        if attempt == _ATTEMPTS or wait > _LONGEST_WAIT:
            break
        time.sleep(wait)
    return response


def json_of(response: requests.Response) -> dict[str, Any]:
    if response.status_code != 200:
        raise refusal(response)
    try:
        body = response.json()
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise CouldNotAsk(f"{urlsplit(response.url).netloc} did not answer in JSON")
    return body


def refusal(response: requests.Response) -> CouldNotAsk:
    status = response.status_code
    meaning = {
        401: "it wants a login, so the name is private or wrong",
        403: "access is denied",
        429: "too many requests, so try again later",
    }.get(status, "try again later")
    return CouldNotAsk(f"{urlsplit(response.url).netloc} answered {status}; {meaning}")


def _send(
    method: str, url: str, headers: Mapping[str, str], query: Mapping[str, str] | None
) -> requests.Response:
    try:
        with requests.Session() as session:
            session.trust_env = not is_loopback(url)  # A proxy cannot reach this host's servers.
            session.auth = lambda prepared: prepared  # Keeps ~/.netrc from replacing the token.
            return session.request(method, url, query, headers=headers, timeout=_SECONDS)
    except (requests.RequestException, ValueError) as error:
        # The error's own text may quote a header, and with it a token.
        host = re.sub(r"^\w+://(?:[^/]*@)?([^/]*).*", r"\1", url)
        raise CouldNotAsk(f"no answer from {host} ({type(error).__name__})") from None
