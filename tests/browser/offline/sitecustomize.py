"""Python loads this into every test server. It stops and reports any reach beyond loopback."""

import sys

LOOPBACK = (None, "localhost", "127.0.0.1", "::1")


def stay_on_loopback(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.bind", "socket.connect", "socket.sendto"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else None
    else:
        return
    if host not in LOOPBACK:
        print(f"Outside address: {event} {host}", file=sys.stderr, flush=True)
        raise OSError("Test servers stay on loopback.")


sys.addaudithook(stay_on_loopback)
