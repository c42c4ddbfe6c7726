"""The errors that users can act on. The command line prints each as one line."""

import importlib.util
from collections.abc import Iterator
from contextlib import contextmanager


def printable(text: str) -> str:
    """Text from a file or a model, made unable to command the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


class LogicbenchError(Exception):
    """The base of every error that is not a bug."""

    def __str__(self) -> str:
        # Messages quote names and paths from users' files, which may hold escape codes.
        return printable(super().__str__())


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


@contextmanager
def naming(where: object) -> Iterator[None]:
    """Puts `where`, such as a file and line, before the message of an error in the input."""
    try:
        yield
    except (InputError, SolverTimeout) as error:
        raise type(error)(f"{where}: {error}") from None
