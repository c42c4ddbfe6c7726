"""The errors that users can act on. The command line prints each as one line."""

import importlib.util


class LogicbenchError(Exception):
    """The base of every error that is not a bug."""


class InputError(LogicbenchError, ValueError):
    """A wrong parameter, spec, row or file."""


class SolverTimeout(LogicbenchError, TimeoutError):
    """The solver reached its time limit before it proved an answer."""


class EndpointError(LogicbenchError):
    """A model's endpoint or the Hub turned us away."""


class MissingDependency(LogicbenchError, ImportError):
    """A package that this feature needs is not installed."""


def require(package: str, *, extra: str | None = None) -> None:
    """Raise unless `package` is installed, naming the install command that brings it."""
    found = importlib.util.find_spec(package)
    # A folder of the same name, such as a checkout's `evaluate/`, is found too, but has no origin.
    if found is None or found.origin is None:
        target = f'".[{extra}]"' if extra else "."
        raise MissingDependency(
            f"this needs the package {package!r}, which is not installed; "
            f"run `pip install {target}` in a logicbench checkout"
        )
