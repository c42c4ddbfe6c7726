"""An endpoint's settings. The solver and the renderer each have their own environment variables."""

import hashlib
import ipaddress
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from logicbench.core.checks import shown
from logicbench.core.errors import InputError

RENDERER, SOLVER = ROLES = ("renderer", "solver")
CHAT, RESPONSES = API_STYLES = ("chat_completions", "responses")

_FLAGS = {"SOLVER_MODEL": "--model", "SOLVER_BASE_URL": "--base-url"}
"""The required variables that a flag, or an argument of `Endpoint`, may stand in for."""

_SWITCHES = {
    **dict.fromkeys(("true", "1", "yes", "on"), True),
    **dict.fromkeys(("false", "0", "no", "off"), False),
}
_NOT_SENT = "omit"  # for CI systems, where an empty variable gets the workflow's default


@dataclass(frozen=True)
class Endpoint:
    """A model behind an OpenAI-compatible API, for `logicbench.run`.

    The key and all that is not given here come from the `SOLVER_*` environment variables.
    """

    name: str | None = None
    base_url: str | None = field(default=None, repr=False)  # it may hold a password

    def __post_init__(self) -> None:
        if not all(isinstance(text, str | None) for text in (self.name, self.base_url)):
            raise InputError("an Endpoint takes the model's name and its base_url, both as text")


@dataclass(frozen=True)
class EndpointSettings:
    role: str
    api_key: str = field(repr=False)  # empty if the server needs none
    base_url: str = field(repr=False)  # it may hold a password
    model: str
    api_style: str
    timeout: float | None  # for a whole request; without it, only silence is limited
    enable_thinking: bool | None
    stream: bool

    def identity(self) -> dict[str, Any]:
        """What a run may not change halfway. The key, the address and the time-out may."""
        return {
            "model": self.model,
            "api_style": self.api_style,
            "enable_thinking": self.enable_thinking,
        }

    @property
    def is_loopback(self) -> bool:
        return _is_loopback(self.base_url)

    @property
    def has_path(self) -> bool:
        return bool(urlsplit(self.base_url).path.strip("/"))

    @property
    def address(self) -> str:
        """Tells addresses apart, and is safe to save: some gateways keep a secret in the path."""
        url = urlsplit(self.base_url)
        host, path = url.netloc.rpartition("@")[2].lower(), url.path.rstrip("/")
        if path not in ("", "/v1"):
            path = f"/[path {hashlib.sha256(path.encode()).hexdigest()[:6]}]"
        return f"{url.scheme}://{host}{path}"


def read_settings(
    roles: Iterable[str], environment: Mapping[str, str], solver: Endpoint
) -> dict[str, EndpointSettings]:
    """Names every missing or wrong setting at once."""
    arguments = {"SOLVER_MODEL": solver.name, "SOLVER_BASE_URL": solver.base_url}
    flags = {variable: text for variable, text in arguments.items() if text is not None}
    variables = {**environment, **flags}
    missing, faults, settings = list[str](), list[str](), {}
    for role in roles:
        prefix = f"{role.upper()}_"
        # An empty variable counts as unset, as CI systems pass those.
        given = settings[role] = {
            key.removeprefix(prefix): text.strip()
            for key, text in variables.items()
            if key.startswith(prefix) and text.strip()
        }
        missing += [prefix + key for key in _required(given) if key not in given]
        for key, fault in _faults(given):
            variable = prefix + key
            called = _FLAGS[variable] if variable in flags else variable
            faults.append(f"{called} {fault}")
    if missing:
        faults.insert(0, _ask_for(missing))
    if faults:
        raise InputError("; ".join(faults))
    return {role: _settings(role, given) for role, given in settings.items()}


def _required(given: Mapping[str, str]) -> list[str]:
    if _is_loopback(given.get("BASE_URL", "")):
        return ["BASE_URL", "MODEL"]
    return ["API_KEY", "BASE_URL", "MODEL"]


def _ask_for(missing: list[str]) -> str:
    noun = "variable" if len(missing) == 1 else "variables"
    remarks = []
    if flags := [_FLAGS[variable] for variable in missing if variable in _FLAGS]:
        remarks.append(f"or pass {' and '.join(flags)}, or the same to Endpoint")
    if any(variable.endswith("API_KEY") for variable in missing):
        remarks.append("a server on localhost needs no key")
    request = f"set the environment {noun} {', '.join(missing)}"
    return f"{request} ({'; '.join(remarks)})" if remarks else request


def _faults(given: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    key = given.get("API_KEY", "")
    if not (key.isascii() and key.isprintable()):
        yield "API_KEY", "must be printable ASCII on one line"
    if "BASE_URL" in given and not _is_base_url(given["BASE_URL"]):
        yield "BASE_URL", "must be like https://host/v1, with no /chat/completions or /responses"
    if not given.get("MODEL", "").isprintable():
        yield "MODEL", f"must be text on one line; got {shown(given['MODEL'])}"
    if (style := given.get("API_STYLE", CHAT).lower()) not in API_STYLES:
        yield "API_STYLE", f"must be {CHAT} or {RESPONSES}; got {shown(style)}"
    if "TIMEOUT_SECONDS" in given and not _is_duration(given["TIMEOUT_SECONDS"]):
        yield "TIMEOUT_SECONDS", "must be a number above 0"
    thinking = given.get("ENABLE_THINKING", _NOT_SENT).lower()
    if thinking not in (*_SWITCHES, _NOT_SENT):
        yield "ENABLE_THINKING", f"must be true, false or {_NOT_SENT}; got {shown(thinking)}"
    if (stream := given.get("STREAM", "true").lower()) not in _SWITCHES:
        yield "STREAM", f"must be true or false; got {shown(stream)}"


def _settings(role: str, given: Mapping[str, str]) -> EndpointSettings:
    return EndpointSettings(
        role=role,
        api_key=given.get("API_KEY", ""),
        base_url=given["BASE_URL"],
        model=given["MODEL"],
        api_style=given.get("API_STYLE", CHAT).lower(),
        timeout=float(given["TIMEOUT_SECONDS"]) if "TIMEOUT_SECONDS" in given else None,
        enable_thinking=_SWITCHES.get(given.get("ENABLE_THINKING", _NOT_SENT).lower()),
        stream=_SWITCHES[given.get("STREAM", "true").lower()],
    )


def _is_duration(text: str) -> bool:
    try:
        return 0 < float(text) < math.inf
    except ValueError:
        return False


def _is_base_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        has_host = bool(url.hostname) and url.port != 0 and text.isprintable()
    except ValueError:
        return False
    is_a_route = url.path.rstrip("/").endswith(("/completions", "/responses"))
    return has_host and url.scheme in ("http", "https") and not is_a_route


def _is_loopback(base_url: str) -> bool:
    try:
        host = urlsplit(base_url).hostname or ""
        if host == "localhost":
            return True
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return address.is_loopback or address.is_unspecified  # servers print 0.0.0.0 as their address
