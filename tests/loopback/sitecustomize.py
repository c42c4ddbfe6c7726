"""Stops any Python process that has this folder on its path from looking up or reaching anything but loopback."""

import sys

_LOCAL = (None, "", "localhost", "127.0.0.1", "::1")


def _guard(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if (host.decode() if isinstance(host, bytes) else host) not in _LOCAL:
        raise OSError(f"tests reach only loopback, not {host!r}")


sys.addaudithook(_guard)
