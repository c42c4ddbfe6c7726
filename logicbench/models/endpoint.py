"""An endpoint's settings. The solver and the renderer each have their own environment variables."""

import hashlib
import ipaddress
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from logicbench.core.errors import InputError
from logicbench.core.validation import Validated
from logicbench.models.secrets import secrets_in_url

SOLVER = "solver"
CHAT, RESPONSES, COMPLETIONS = "chat_completions", "responses", "completions"

_FLAGS = {"model": "--model", "base_url": "--base-url", "api_style": "--api-style"}


@dataclass(frozen=True)
class Endpoint:
    """A model behind an OpenAI-compatible API, for `logicbench.run`.

    What is not given here comes from the `SOLVER_*` environment variables. `api_style` is
    "chat_completions", "responses", or "completions" for a base model.
    """

    name: str | None = None
    base_url: str | None = field(default=None, repr=False)  # it may hold a password
    api_key: str | None = field(default=None, repr=False, kw_only=True)
    api_style: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if not all(isinstance(text, str | None) for text in vars(self).values()):
            raise InputError("an Endpoint takes its name, base_url, api_key and api_style as text")


class EndpointSettings(Validated):
    role: str
    model: str = Field("", pattern=r"^\P{C}*$", description="text on one line")
    base_url: str = Field(
        "", repr=False, description="like https://host/v1, with no /chat/completions or /responses"
    )
    api_key: str = Field(
        "", repr=False, pattern="^[ -~]*$", description="printable ASCII on one line"
    )
    api_style: Literal["chat_completions", "responses", "completions"] = Field(
        "chat_completions", description=f"{CHAT}, {RESPONSES} or {COMPLETIONS}"
    )
    timeout_seconds: float | None = Field(None, gt=0, description="a number above 0")
    enable_thinking: bool | None = Field(None, description="true, false or omit")
    stream: bool = Field(True, description="true or false")

    @classmethod
    def read(cls, role: str, endpoint: Endpoint, stored: Mapping[str, Any] | None = None) -> Self:
        """Each setting comes from `endpoint`, else the role's variable, else a run's folder."""

        def variable(name: str) -> str:
            return f"{role}_{name}".upper()

        def called(name: str) -> str:
            return _FLAGS.get(name, name) if name in arguments else variable(name)

        # An empty variable counts as unset, as CI systems pass those.
        variables = {name: os.environ.get(variable(name), "").strip() for name in cls.model_fields}
        given = {**vars(endpoint), "model": endpoint.name, "name": None}
        arguments = {name: text.strip() for name, text in given.items() if text and text.strip()}
        values = {name: value for name, value in (stored or {}).items() if name in variables}
        values |= {name: text for name, text in variables.items() if text} | arguments
        return cls.checked(values | {"role": role}, called)

    @field_validator("api_style", "enable_thinking", mode="before")
    @classmethod
    def _keyword(cls, value: object) -> object:
        """ "omit" is for CI systems, where an empty variable gets the workflow's default."""
        if isinstance(value, str):
            return None if value.lower() == "omit" else value.lower()
        return value

    @field_validator("base_url")
    @classmethod
    def _check_url(cls, text: str) -> str:
        url = urlsplit(text)
        has_host = bool(url.hostname) and url.port != 0 and text.isprintable()
        is_a_route = url.path.rstrip("/").endswith(("/completions", "/responses"))
        if not has_host or url.scheme not in ("http", "https") or is_a_route:
            raise ValueError("not a base URL")
        return text

    @property
    def missing(self) -> list[str]:
        """The variables that must still be set before a request can be sent."""
        required = ["base_url", "model"] if self.is_loopback else ["api_key", "base_url", "model"]
        return [f"{self.role}_{name}".upper() for name in required if not getattr(self, name)]

    def identity(self) -> dict[str, Any]:
        """What a run may not change halfway. The key, the address and the timeout may change."""
        return self.model_dump(include={"model", "api_style", "enable_thinking"})

    @property
    def secrets(self) -> list[str]:
        in_url = [part for part in secrets_in_url(self.base_url) if part != self.model]
        return [self.api_key, *in_url]

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.base_url).hostname or ""
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            return host == "localhost"
        return address.is_loopback or address.is_unspecified  # servers print 0.0.0.0 as theirs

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


def describe_model(identity: Mapping[str, Any]) -> str:
    thinking = {None: "", True: " (thinking)", False: " (no thinking)"}
    return f"{identity['model']}{thinking[identity.get('enable_thinking')]}"


def check_complete(*endpoints: EndpointSettings) -> None:
    """Names every missing setting at once."""
    missing = [variable for endpoint in endpoints for variable in endpoint.missing]
    if not missing:
        return
    remarks = []
    if flags := [flag for name, flag in _FLAGS.items() if f"{SOLVER}_{name}".upper() in missing]:
        remarks.append(f"or pass {' and '.join(flags)}, or the same to Endpoint")
    if any(variable.endswith("API_KEY") for variable in missing):
        remarks.append("a server on localhost needs no key")
    noun = "variable" if len(missing) == 1 else "variables"
    request = f"set the environment {noun} {', '.join(missing)}"
    raise InputError(f"{request} ({'; '.join(remarks)})" if remarks else request)
