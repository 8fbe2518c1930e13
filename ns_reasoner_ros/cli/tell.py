"""`ns-reasoner tell`"""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import results
from ns_reasoner_ros.cli.options import Config
from ns_reasoner_ros.cli.queries import Namespace, client_of


def tell(
    statement: Annotated[
        str, typer.Argument(help='What is so, or was just done: "the cup is on the coaster".')
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print the changes and their ids as JSON.")] = False,
    namespace: Namespace = "",
    config: Config = None,
) -> None:
    """Tell the running nodes something in English. All of it is stored, or none."""
    from ns_reasoner_ros.settings import load_settings

    actions_file = load_settings(config).effects.actions_file
    with client_of(namespace) as client:
        from ns_reasoner_ros.nodes.client.statements import tell_in_english

        receipt = tell_in_english(client, statement, actions_file=actions_file)
    if as_json:
        print(json.dumps(asdict(receipt)))
        return
    for change in receipt.changes or ["Nothing was stored, as the memory holds nothing that this changes."]:
        results.print(change.replace("\n", "\\n"))
