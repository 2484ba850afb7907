"""Whether a model's repository is on the Hugging Face Hub, and whether it is gated."""

import os
import re

from .web import Answer, is_loopback, json_of, request

_REPOSITORY = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


def ask_hub(name: str) -> Answer:
    """The finding for a model's name, if it is missing or gated."""
    if not _REPOSITORY.fullmatch(name):
        return "missing-model", f"`{name}` is not a repository's name; write it like `acme/model`"
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    token = os.environ.get("HF_TOKEN", "").strip()
    private_line = endpoint.startswith("https://") or is_loopback(endpoint)
    headers = {"Authorization": f"Bearer {token}"} if token and private_line else {}
    response = request("GET", f"{endpoint}/api/models/{name}", headers)
    code = response.headers.get("X-Error-Code")
    # To a visitor with no token, the Hub answers 401 for what does not exist.
    hidden = response.status_code == 401 and (not headers or code == "RepoNotFound")
    if code != "GatedRepo" and (response.status_code == 404 or hidden):
        return "missing-model", f"`{name}` does not exist, or is private; correct the name"
    if code == "GatedRepo" or json_of(response).get("gated"):
        return "gated-model", f"`{name}` is gated: readers need a token and the owner's consent"
    return None
