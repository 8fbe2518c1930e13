"""The route questions that no quick search settles, as answer-set programs.

Places reach clingo as numbers. So no name can be taken for program text, and since clingo never frees
a symbol, new names cannot grow its memory either.
"""

from collections.abc import Iterable, Set
from pathlib import Path

import clingo

from ns_reasoner_ros.maps.search import Graph
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.values import NoAnswerError

_MAX_LINKS = 20_000
"""Grounding cannot be interrupted, and at this size takes about a second."""

_RULES = Path(__file__).with_name("routes.lp").read_text(encoding="utf-8")


def count_paths(graph: Graph, start: int, goals: Set[int], via: Set[int], budget: Budget) -> int:
    """How many routes pass all of `via`, and no place twice."""
    control = _grounded(graph, start, goals, via, ["--models=0", "--opt-mode=ignore"], ())
    with control.solve(async_=True) as solving:
        _finish(solving, budget)
    return int(control.statistics["summary"]["models"]["enumerated"])


def cheapest_path(graph: Graph, start: int, goals: Set[int], via: Set[int], budget: Budget) -> list[int]:
    """The shortest route that passes all of `via` and no place twice, or an empty list."""
    control = _grounded(graph, start, goals, via, ["--opt-strategy=usc"], graph.neighbours)
    found: list[dict[int, int]] = []

    def keep(model: clingo.Model) -> None:
        steps = (step.arguments for step in model.symbols(shown=True))
        found[:] = [{one.number: other.number for one, other in steps}]

    with control.solve(on_model=keep, async_=True) as solving:
        _finish(solving, budget)
    path = [start] if found else []
    while path and path[-1] in found[0]:
        path.append(found[0][path[-1]])
    return path


def _grounded(
    graph: Graph, start: int, goals: Set[int], via: Set[int], options: list[str], costed: Iterable[int]
) -> clingo.Control:
    if len(links := graph.links()) > _MAX_LINKS:
        limit = f"routes are counted or sent through a place on {_MAX_LINKS:,} at most"
        raise NoAnswerError(f"the map has {len(links):,} connections, and {limit}", Cause.BAD_REQUEST)
    facts: dict[str, Iterable[tuple[int, ...]]] = {
        "link": links,
        "start": [(start,)],
        "goal": [(place,) for place in goals],
        "via": [(place,) for place in via],
        "cost": [(place, graph.cost(place)) for place in costed],
    }
    control = clingo.Control(["--warn=none", *options])
    with control.backend() as backend:
        for name, rows in facts.items():
            for row in rows:
                backend.add_rule([backend.add_atom(clingo.Function(name, list(map(clingo.Number, row))))])
    control.add("base", [], _RULES)
    control.ground([("base", [])])
    return control


def _finish(solving: clingo.SolveHandle, budget: Budget) -> None:
    """Leaving the handle's block stops the search."""
    while not solving.wait(budget.left_sec):
        budget.check()
