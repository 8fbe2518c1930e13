"""`ns-reasoner mcp`"""

from functools import partial
from typing import Annotated

import typer

from ns_reasoner_ros.cli.options import Config, Topics
from ns_reasoner_ros.cli.queries import Namespace, Source, reasoner_or_client
from ns_reasoner_ros.errors import ReasonerError


def mcp(
    source: Source = None,
    allow_tell: Annotated[
        bool,
        typer.Option("--allow-tell", help="Add the tool `tell`, which writes to the running nodes' memory."),
    ] = False,
    no_pictures: Annotated[
        bool,
        typer.Option("--no-pictures", help="Leave out the tool `pictures`, which shows people to the model."),
    ] = False,
    timeout_sec: Annotated[
        float,
        typer.Option("--timeout", min=0.1, max=60, help="Seconds that one question or plan may take."),
    ] = 10.0,
    namespace: Namespace = "",
    topics: Topics = None,
    config: Config = None,
) -> None:
    """Serve the memory to a language model as tools, by the Model Context Protocol on stdio."""
    if allow_tell and source is not None:
        raise ReasonerError("Only the running nodes can be told things. Leave out --from or --allow-tell.")
    try:
        from mcp.server.mcpserver import MCPServer  # noqa: F401 (version 1 lacks it)
    except ImportError as error:
        raise ReasonerError(
            "`mcp` needs version 2 of the MCP SDK: pip install 'ns_reasoner_ros[mcp]'"
        ) from error
    from ns_reasoner_ros.mcp_server.connection import Connection
    from ns_reasoner_ros.mcp_server.server import serve
    from ns_reasoner_ros.mcp_server.tools import Options
    from ns_reasoner_ros.settings import load_settings

    actions_file = load_settings(config).effects.actions_file
    connection = Connection(partial(reasoner_or_client, source, namespace, topics, config))
    serve(connection, Options(source is None, allow_tell, not no_pictures, timeout_sec, actions_file))
