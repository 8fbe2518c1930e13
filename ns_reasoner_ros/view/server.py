"""Serving the page, to this machine alone."""

import errno
import os
import socket
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from ns_reasoner_ros.errors import ReasonerError

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Take the port, so that one in use is reported before any long work. Zero takes a free one."""
    try:
        listening = socket.create_server((HOST, port))
    except OSError as error:
        cause = "it is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0).lower()
        raise ReasonerError(
            f"Cannot serve on port {port}: {cause}. Give another with --port, or 0 for any that is free."
        ) from error
    # Connections inherit it. Without it, each small reply waits 40 ms for an acknowledgement.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def serve(app: ASGIApp, listening: socket.socket) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listening])
