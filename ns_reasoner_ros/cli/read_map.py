"""`ns-reasoner read-map`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import notices, results
from ns_reasoner_ros.cli.queries import Namespace, client_of
from ns_reasoner_ros.errors import ReasonerError

if TYPE_CHECKING:
    from ns_reasoner_ros.world.telling import Telling

_SURE = 0.8


def read_map(
    picture: Annotated[
        Path | None, typer.Argument(help="Without one, the running nodes read their camera's next frame.")
    ] = None,
    draw: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw what was read, as .png or .jpg.")
    ] = None,
    tell: Annotated[bool, typer.Option("--tell", help="Add it to the running nodes' memory.")] = False,
    name: Annotated[str, typer.Option(help="With --tell, it replaces the map of this name.")] = "map",
    namespace: Namespace = "",
) -> None:
    """Show what is read from a map of named nodes and lines."""
    from ns_reasoner_ros.maps.pictures.drawing import check_drawing_path, draw_diagram, save_drawing
    from ns_reasoner_ros.maps.pictures.pictures import picture_at
    from ns_reasoner_ros.maps.pictures.reader import require_diagram
    from ns_reasoner_ros.maps.pictures.telling import telling_of
    from ns_reasoner_ros.sources.open import is_picture
    from ns_reasoner_ros.world.telling import Telling

    if picture and not is_picture(picture):
        raise ReasonerError(f"{picture} is not a picture. Give a .png or a .jpg.")
    if draw:
        check_drawing_path(draw, picture)
    image = picture_at(picture) if picture else None
    if image is None or tell:
        with client_of(namespace) as client:
            reading = client.read_map(image, name=name, dry_run=not tell, with_drawing=bool(draw))
        telling, drawing = Telling(reading.entities, reading.facts), reading.drawing
    else:
        diagram = require_diagram(image)
        telling, drawing = telling_of(diagram), draw_diagram(diagram) if draw else None
    _show(telling)
    if draw and drawing is not None:
        save_drawing(drawing, draw)
        notices.print(f"Drew it in {draw}")


def _show(telling: "Telling") -> None:
    from ns_reasoner_ros.world.maps import CONNECTED, NAMED_ON, ON, READ_IN_FULL

    names = {entity.id: entity.name or "(unnamed)" for entity in telling.entities}
    parts: dict[str, list[str]] = {}
    for fact in telling.facts:
        doubt = f" ({fact.confidence:.2f})" * (fact.confidence < _SURE)
        subject, obj = names[fact.subject], names.get(fact.object or "", "")
        heading, entry = {
            READ_IN_FULL: ("Confidence that nothing was missed", f"{fact.confidence:.2f}"),
            NAMED_ON: ("Stations", subject + doubt),
            CONNECTED: ("Connections", f"{subject} - {obj}{doubt}"),
            ON: (obj.capitalize(), subject + doubt),
        }[fact.predicate]
        parts.setdefault(heading, []).append(entry)
    for heading, entries in parts.items():
        results.print(f"{heading}: {', '.join(entries)}")
