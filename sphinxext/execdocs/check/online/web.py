"""HTTP requests, which are tried again if the server is busy."""

import time
from collections.abc import Mapping
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import requests

Answer = tuple[str, str] | None  # a rule and its message, or None if all is well
_SECONDS = 20
_LONGEST_WAIT = 10
_BUSY = {429, 502, 503, 504}


class CouldNotAskError(Exception):
    """No answer came, or one that says nothing of whether the name exists."""


def is_loopback(url: str) -> bool:
    """Whether the address is on this host."""
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def request(
    method: str, url: str, headers: Mapping[str, str], query: Mapping[str, str] | None = None
) -> requests.Response:
    """Ask, and ask a busy server twice more. A redirect to another host or port drops the token."""
    try:
        with requests.Session() as session:
            session.trust_env = not is_loopback(url)  # A proxy cannot reach this host's servers.
            session.auth = lambda prepared: prepared  # Keeps ~/.netrc from replacing the token.
            for tries_left in (2, 1, 0):
                response = session.request(method, url, query, headers=headers, timeout=_SECONDS)
                asked = response.headers.get("Retry-After", "")
                wait = int(asked) if asked.isdecimal() else 0.5
                if response.status_code not in _BUSY or wait > _LONGEST_WAIT or not tries_left:
                    break
                time.sleep(wait)
            return response
    except (requests.RequestException, ValueError) as error:
        # The error's own text may quote a header, and with it a token.
        host = url.partition("//")[2].partition("/")[0].rpartition("@")[2]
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
    """The error for a response with a bad status."""
    status = response.status_code
    meaning = {
        401: "it wants a login, so the name is private or wrong",
        403: "access is denied",
        429: "too many requests, so try again later",
    }.get(status, "try again later")
    return CouldNotAskError(f"{urlsplit(response.url).netloc} answered {status}; {meaning}")
