"""The server's process: its tools, a standard output that carries only the protocol, and its end."""

import inspect
import os
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial, wraps
from importlib.metadata import version
from typing import Any, NoReturn

from anyio import to_thread
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import ValidationError

from ns_reasoner_ros.errors import ReasonerError, describe_invalid
from ns_reasoner_ros.mcp_server.connection import Connection
from ns_reasoner_ros.mcp_server.instructions import instructions
from ns_reasoner_ros.mcp_server.results import shortened
from ns_reasoner_ros.mcp_server.tools import Options, Tools

_READS = ToolAnnotations(read_only_hint=True, destructive_hint=False, open_world_hint=False)
# Telling erases nothing, but it ends or overwrites what it contradicts, so it is not merely additive.
_WRITES = ToolAnnotations(
    read_only_hint=False, destructive_hint=True, idempotent_hint=False, open_world_hint=False
)


class _StrictServer(MCPServer[None]):
    async def call_tool(self, name: str, arguments: dict[str, Any], *rest: Any, **options: Any) -> Any:
        """The SDK drops an argument that it does not know, so a misspelt `since` would go unnoticed."""
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := sorted(arguments.keys() - known)):
                raise ToolError(f"{name} has no argument {unknown[0]!r:.40}. It takes ({', '.join(known)}).")
        try:
            return await super().call_tool(name, arguments, *rest, **options)
        except ToolError as error:
            if isinstance(error.__cause__, ValidationError):
                raise ToolError(describe_invalid(error.__cause__)) from error
            raise


def serve(connection: Connection, options: Options) -> NoReturn:
    """Serve until standard input closes or a signal comes, and end the process."""

    @asynccontextmanager
    async def lifespan(_server: object) -> AsyncIterator[None]:
        sys.stdout = sys.stderr  # The transport has taken its stream by now.
        connection.start()
        yield

    def end(*_signal: object) -> NoReturn:
        connection.close()
        sys.stderr.flush()
        # A recording may be half read. Python would wait for that thread, or abort in its native code.
        os._exit(0)

    server = _StrictServer(
        "ns-reasoner",
        instructions=instructions(is_live=options.is_live),
        version=version("ns_reasoner_ros"),
        lifespan=lifespan,
        log_level=None,
    )
    tools = Tools(connection, options)
    for tool in tools.offered():
        annotations = _WRITES if tool == tools.tell else _READS
        server.add_tool(_in_a_thread(tool), description=inspect.getdoc(tool), annotations=annotations)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, end)
    # The SDK's own diversion ends with the session, while native libraries may still be writing.
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as protocol:
        os.dup2(2, 1)
        sys.stdout = protocol
        server.run("stdio")
        end()


def _in_a_thread(tool: Callable[..., CallToolResult]) -> Callable[..., Awaitable[CallToolResult]]:
    """Unlike the SDK's own thread, this one is not waited for when the call is cancelled."""

    @wraps(tool)
    async def run(**arguments: Any) -> CallToolResult:
        try:
            return await to_thread.run_sync(partial(tool, **arguments), abandon_on_cancel=True)
        except ReasonerError as error:
            raise ToolError(shortened(str(error))) from error

    return run
