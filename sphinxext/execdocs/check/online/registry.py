"""The part of the OCI distribution specification that finds a tag's digest, with no login."""

import hashlib
import re

from requests import Response

from ...syntax.images import parse_image
from .web import Answer, CouldNotAskError, is_loopback, json_of, refusal, request

_LISTS = (
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
)
_MANIFESTS = (
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.v2+json",
)


def ask_registry(name: str, recorded: str | None) -> Answer:
    """The finding for an image, if it is missing or no longer has the recorded digest."""
    if not (image := parse_image(name)):
        return "missing-image", f"`{name}` is not an image's name; write it like `acme/app:1.2`"
    scheme = "http" if is_loopback(f"//{image.host}") else "https"
    url = f"{scheme}://{image.host}/v2/{image.path}/manifests/{image.digest or image.tag}"
    headers = {"Accept": ", ".join(_LISTS + _MANIFESTS)}
    # HEAD does not count against Docker Hub's limit on pulls.
    response = request("HEAD", url, headers)
    if response.status_code == 401:
        headers["Authorization"] = f"Bearer {_token(response, image.path)}"
        response = request("HEAD", url, headers)
    if response.status_code == 404:
        return "missing-image", f"`{name}` does not exist; correct the tag, or move to a newer one"
    if response.status_code != 200:
        raise refusal(response)
    if not recorded or response.headers.get("Docker-Content-Digest") == recorded:
        return None
    current, *platforms = _digests(request("GET", url, headers))
    if recorded in {current, *platforms}:
        return None
    return "moved-tag", f"`{name}` is now {current}; test that image, then record its digest"


def _token(challenge: Response, path: str) -> str:
    """An anonymous token to pull with, from the server that the registry names."""
    scheme, _, rest = challenge.headers.get("WWW-Authenticate", "").partition(" ")
    pairs = re.findall(r'(\w+)=(?:"([^"]*)"|([^\s,]+))', rest)
    fields = {key.lower(): quoted or bare for key, quoted, bare in pairs}
    realm = fields.get("realm", "")
    if scheme.lower() != "bearer":
        raise refusal(challenge)
    if not realm.startswith("https://") and not (is_loopback(realm) and is_loopback(challenge.url)):
        raise CouldNotAskError("the registry names a token server that does not use HTTPS")
    query = {"service": fields.get("service", ""), "scope": f"repository:{path}:pull"}
    body = json_of(request("GET", realm, {}, query))
    if not (token := body.get("token") or body.get("access_token")):
        raise CouldNotAskError("the registry's token server gave no token")
    return str(token)


def _digests(response: Response) -> list[str]:
    """The manifest's own digest and, if it is a list, that of each platform's image."""
    members = json_of(response).get("manifests")
    own = f"sha256:{hashlib.sha256(response.content).hexdigest()}"
    listed = members if isinstance(members, list) else []
    return [own, *(str(member.get("digest")) for member in listed if isinstance(member, dict))]
