"""Keep secret values out of everything that is shown or stored."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

MASK = "***"
# `doc_secrets` in runner.sh offers every variable whose name could match this.
_SECRET_NAME = re.compile(
    r"(?:TOKEN|(?:API|AUTH|ACCESS)_?TOKENS|PASS(?:WORDS?|WD|PHRASE)|SECRETS?|CREDENTIALS?|JWT"
    r"|(?<!BY)(?<!COM)(?<!ASK)PASS|(?:(?<![A-Z])|API|AUTH|ACCESS|SECRET|PRIVATE)KEYS?"
    r"|(?<![A-Z])(?:PAT|CREDS)|(?<=_)PWD?|(?:AUTH|AUTHORIZATION|BEARER|COOKIE)$)(?![A-Z])",
    re.IGNORECASE,
)
# USE_TOKEN=1 is a switch, and masking every 1 would ruin the log.
_SHORTEST, _SWITCHES = 4, {"true", "false", "none", "null"}
_PASSWORD_IN_URL = rb"://[^\s/:@]*:((?!\$)[^\s/]{4,})@|://([^\s/:@$]{20,})@"
# A secret by its look, wherever it came from. Each starts with fixed text, which is quick to find.
_SHAPES = {
    b"hf_": rb"hf_[A-Za-z0-9]{30,}",  # Hugging Face
    b"gh": rb"gh[pousr]_[A-Za-z0-9]{30,}",  # GitHub
    b"github_pat_": rb"github_pat_\w{30,}",
    b"glpat-": rb"glpat-[\w.-]{20,}",  # GitLab
    b"sk-": rb"sk-(?<![A-Za-z0-9]sk-)[\w-]{32,}",  # OpenAI and Anthropic
    b"xox": rb"xox[abeprs]-[\w-]{20,}",  # Slack
    b"pypi-Ag": rb"pypi-Ag[\w-]{40,}",
    b"npm_": rb"npm_[A-Za-z0-9]{36,}",
    b"dckr_": rb"dckr_[po]at_[\w-]{20,}",  # Docker Hub
    b"nvapi-": rb"nvapi-[\w-]{40,}",  # NVIDIA
    b"IA": rb"A[KS]IA[A-Z0-9]{16}(?![A-Z0-9])",  # AWS
    b"AIza": rb"AIza[\w-]{35}",  # Google
    b"eyJ": rb"eyJ(?<![\w-]eyJ)[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]*",  # a JSON web token
    b"://": _PASSWORD_IN_URL,
}
# As `env`, `set -x` and a `.env` file show a variable.
_ASSIGNMENT = rb"""(?<![\w-])([A-Z][A-Z0-9_]*)=(?=['"]?(?![$<`])([^\s'"]+))"""
_LONGEST_WORD = 8192
_ENDS_OF_PROGRESS = (b"%", b"]", b"...")  # shown at once, though no blank has ended the word
_compiled = cache(re.compile)


@cache
def names_a_secret(name: str) -> bool:
    """Whether a variable or an option of this name holds a secret."""
    return _SECRET_NAME.search(name) is not None


class Secrets:
    """The values to mask. `declared` names variables that are secret whatever they are called."""

    def __init__(self, declared: Iterable[str] = ()) -> None:
        self._declared = set(declared)
        self.values: set[bytes] = set()
        self._digests: set[tuple[int, str]] = set()  # of secrets that have not been seen yet

    def learn(self, variables: Mapping[str, str]) -> None:
        """Note the secrets among these variables."""
        for name, value in variables.items():
            if "@" in value:
                self.learn_urls(value)
            if name in self._declared and value.strip():
                self.values.add(os.fsencode(value.strip()))
            if name in self._declared or names_a_secret(name):
                # Line by line, since a tool may indent or re-wrap a key.
                lines = map(str.strip, value.splitlines())
                self.values.update(map(os.fsencode, filter(_could_be_secret, lines)))

    def learn_digest(self, report: str) -> None:
        """Take in `NAME SIZE SHA-256`. The value is known if it is ever printed."""
        match report.split():
            case name, size, digest, _ if name in self._declared or names_a_secret(name):
                if int(size) >= _SHORTEST:
                    self._digests.add((int(size), digest))

    def learn_urls(self, text: str) -> None:
        """Note the passwords of the URLs in the text, which a tool may print by themselves."""
        for match in _compiled(_PASSWORD_IN_URL).finditer(os.fsencode(text)):
            self.values.add(match[1] or match[2])

    def mask(self, text: str, mask: str = MASK) -> str:
        """The text with `mask` in place of each secret."""
        data = text.encode(errors="replace")
        return _covered(data, sorted(self.spans(data)), mask).decode(errors="replace")

    def spans(self, data: bytes) -> Iterator[tuple[int, int]]:
        """The start and end of each secret in the data. They may overlap."""
        if self._digests:
            self._recognize(data)
        for value in self.values:
            if value in data:
                yield from (match.span() for match in re.finditer(re.escape(value), data))
        for hint, shape in _SHAPES.items():
            if hint in data:
                for match in _compiled(shape).finditer(data):
                    yield match.span(match.lastindex or 0)
        if b"=" in data:
            for match in _compiled(_ASSIGNMENT).finditer(data):
                if names_a_secret(match[1].decode()) and _could_be_secret(os.fsdecode(match[2])):
                    yield match.span(2)

    def _recognize(self, data: bytes) -> None:
        """Learn each secret in the data that is known only by its digest."""
        from hashlib import sha256

        for size, digest in self._digests:
            pieces = (w[n : n + size] for w in {*data.split()} for n in range(len(w) - size + 1))
            for piece in (each for each in pieces if sha256(each).hexdigest() == digest):
                self.learn({"SECRET": os.fsdecode(piece)})


class MaskedStream:
    """Masks a secret however it is split between writes."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._held = b""

    def feed(self, data: bytes) -> bytes:
        """What can be shown now. An end that may be the start of a secret is held back."""
        data = self._held + data
        limit = self._start_of_unfinished_value(data)
        if limit < len(data) or not data.endswith(_ENDS_OF_PROGRESS):
            limit = _start_of_word(data, limit)
        spans = sorted(self._secrets.spans(data))
        for start, end in reversed(spans):
            if start < limit < end:
                limit = _start_of_word(data, start)
        self._held = data[limit:]
        return _covered(data[:limit], [span for span in spans if span[0] < limit], MASK)

    def flush(self) -> bytes:
        """What was held back."""
        data, self._held = self._held, b""
        return data and _covered(data, sorted(self._secrets.spans(data)), MASK)

    def _start_of_unfinished_value(self, data: bytes) -> int:
        earliest = len(data)
        for value in self._secrets.values:
            start = data.find(value[:1], max(0, len(data) - len(value) + 1), earliest)
            while start >= 0 and not value.startswith(data[start:]):
                start = data.find(value[:1], start + 1, earliest)
            earliest = earliest if start < 0 else start
        return earliest


def _could_be_secret(value: str) -> bool:
    return len(value) >= _SHORTEST and value.lower() not in _SWITCHES


def _start_of_word(data: bytes, position: int) -> int:
    """Just after the last blank before the position. A word too long for a token is cut."""
    earliest = max(position - _LONGEST_WORD, 0)
    return max(earliest, *(data.rfind(blank, earliest, position) + 1 for blank in b" \t\r\n"))


def _covered(data: bytes, spans: list[tuple[int, int]], mask: str) -> bytes:
    """The data with one mask for each run of overlapping spans, which are in order."""
    shown, position = [], 0
    for start, end in spans:
        if start >= position:
            shown += [data[position:start], mask.encode()]
        position = max(position, end)
    return b"".join([*shown, data[position:]])
