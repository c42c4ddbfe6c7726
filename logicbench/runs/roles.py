"""The renderer's and the solver's endpoints, each from its own environment variables."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from logicbench.core.checks import shown
from logicbench.core.errors import InputError

RENDERER, SOLVER = "renderer", "solver"

_STYLES = ("chat_completions", "responses")
_FLAGS = dict.fromkeys(("true", "1", "yes", "on"), True) | dict.fromkeys(
    ("false", "0", "no", "off"), False
)


@dataclass(frozen=True)
class Role:
    name: str
    api_key: str = field(repr=False)
    base_url: str = field(repr=False)  # it may hold a password
    model: str
    api_style: str
    timeout: float
    enable_thinking: bool | None

    def identity(self) -> dict[str, Any]:
        """What a run may not change halfway. The key, the address and the time-out may."""
        return {
            "model": self.model,
            "api_style": self.api_style,
            "enable_thinking": self.enable_thinking,
        }


def read_roles(names: Iterable[str], environment: Mapping[str, str]) -> dict[str, Role]:
    """Names every missing or wrong variable at once. An empty variable counts as unset, as CI systems pass those."""
    missing, faults, roles = list[str](), list[str](), {}
    for name in names:
        prefix = f"{name.upper()}_"
        given = {
            key.removeprefix(prefix): text.strip()
            for key, text in environment.items()
            if key.startswith(prefix)
        }
        missing += [prefix + key for key in ("API_KEY", "BASE_URL", "MODEL") if not given.get(key)]
        key, url, model = (given.get(key, "") for key in ("API_KEY", "BASE_URL", "MODEL"))
        style, thinking = (
            given.get("API_STYLE", "").lower() or _STYLES[0],
            given.get("ENABLE_THINKING", "").lower(),
        )
        timeout = _seconds(given.get("TIMEOUT_SECONDS") or "240")
        checks = (
            (key.isascii() and key.isprintable(), "API_KEY must be printable ASCII on one line"),
            (
                not url or _is_base_url(url),
                "BASE_URL must be like https://host/v1, with no /chat/completions or /responses",
            ),
            (
                style in _STYLES,
                f"API_STYLE must be chat_completions or responses; got {shown(style)}",
            ),
            (0 < timeout < math.inf, "TIMEOUT_SECONDS must be a number above 0"),
            (
                not thinking or thinking in _FLAGS,
                f"ENABLE_THINKING must be true or false; got {shown(thinking)}",
            ),
        )
        faults += [prefix + fault for passed, fault in checks if not passed]
        roles[name] = Role(name, key, url, model, style, timeout, _FLAGS.get(thinking))
    if missing:
        faults.insert(
            0, f"set the environment variable{'s' * (len(missing) > 1)} {', '.join(missing)}"
        )
    if faults:
        raise InputError("; ".join(faults))
    return roles


def _seconds(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _is_base_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        has_host = bool(url.hostname) and url.port != 0 and text.isprintable()
    except ValueError:
        return False
    return (
        has_host
        and url.scheme in ("http", "https")
        and not url.path.rstrip("/").endswith(("/completions", "/responses"))
    )
