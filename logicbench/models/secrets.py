"""Keeps keys, passwords and tokens out of everything that is saved or printed."""

import base64
import os
import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote, urlsplit

MIN_SECRET_LENGTH = 8
"""A shorter key is a placeholder such as "EMPTY", which a reply may hold."""

_MAX_MESSAGE_LENGTH = 1000
_REDACTED = "[redacted]"
_SECRET_NAME = re.compile(r"(^|[_-])((API)?KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
_SECRET_IN_A_QUERY = re.compile(
    r"([?&][\w-]{0,20}(?:key|token|secret)=)[^\s&'\"<>]+", re.IGNORECASE
)

# Any part of a URL but its host can hold a secret, and errors quote URLs in all these forms.
_SECRET_PLACES = re.compile(
    r"""
      (?P<url> \b https?:// ) (?: [^\s/]*@ )? (?P<host> [\w.:\[\]-]* ) (?P<path> [/?][^\s'"<>]* )?
    | (?P<label> \b url:\ (?=/) | \b (?: Bearer | Basic )\ (?=\S{16})
               | \b (?: api[-_]?key | access[-_]token | password ) ['"]? \ ?[:=]\ ? ['"]? (?=\S{6})
      ) [^\s'"<>]+
    | (?P<name> [?&] [\w.-]+ = ) [^\s&'"<>]+
    """,
    re.VERBOSE | re.IGNORECASE,
)


def secrets_in_url(base_url: str) -> list[str]:
    """Its password, and each part of its path or query that looks like a token and not a word."""
    url = urlsplit(base_url)
    user, password = url.username or "", url.password or ""
    parts = [*url.path.split("/"), *re.split("[&=]", url.query), user]
    parts += [value for _, value in parse_qsl(url.query)]
    secrets = [part for part in parts if _looks_like_a_token(part)]
    secrets += [value for name, value in parse_qsl(url.query) if _SECRET_NAME.search(name)]
    if len(path := url.path.rstrip("/").removesuffix("/v1")) >= MIN_SECRET_LENGTH:
        secrets.append(path)
    if user or password:
        credentials = f"{unquote(user)}:{unquote(password)}".encode()
        secrets += [password, base64.b64encode(credentials).decode()]
    return [*secrets, *map(unquote, secrets)]


def _looks_like_a_token(part: str) -> bool:
    is_a_word_or_a_date = re.fullmatch(r"[a-z]{1,15}|\d{4}-\d\d-\d\d[a-z-]*", part)
    return len(part) >= MIN_SECRET_LENGTH and not is_a_word_or_a_date


def secrets_in_environment() -> list[str]:
    """We are not told a function's keys, but most of them come from the environment."""
    return [
        value
        for name, value in os.environ.items()
        if _SECRET_NAME.search(name) and len(value) >= MIN_SECRET_LENGTH
    ]


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        pattern = re.escape(secret)
        if len(secret) < MIN_SECRET_LENGTH:
            pattern = rf"(?<!\w){pattern}(?!\w)"  # only as a whole word
        text = re.sub(pattern, _REDACTED, text)
    return text


def safe_reply(text: str) -> str:
    """A function may return an error as its reply. Only what is surely a secret is removed."""
    return without_secrets(
        _SECRET_IN_A_QUERY.sub(rf"\1{_REDACTED}", text), secrets_in_environment()
    )


def safe_message(error: str, secrets: Iterable[str]) -> str:
    """An error without these secrets, and without anything that stands where a secret could."""

    def redacted(found: re.Match[str]) -> str:
        if found["url"]:
            return found["url"] + found["host"] + (f"/{_REDACTED}" if found["path"] else "")
        return (found["label"] or found["name"]) + _REDACTED

    return without_secrets(_SECRET_PLACES.sub(redacted, error), secrets)[:_MAX_MESSAGE_LENGTH]
