import gc
import random
import tracemalloc
from itertools import combinations

import pytest

from ns_reasoner_ros.maps.search import Graph, cycle_through, shortest_path
from ns_reasoner_ros.maps.solver import cheapest_path, count_paths
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.values import NoAnswerError
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind
from ns_reasoner_ros.world.world import World


def every_path(graph, path, goal):
    if path[-1] == goal:
        yield path
        return
    for near in graph.neighbours.get(path[-1], frozenset()) - set(path):
        yield from every_path(graph, [*path, near], goal)


@pytest.mark.parametrize("seed", range(16))
def test_clingo_and_the_search_agree(seed):
    generator, budget = random.Random(seed), Budget(60)
    graph = Graph.of(generator.sample(list(combinations(range(1, 10), 2)), generator.randint(5, 16)), {8, 9})
    start, goal, via = generator.sample(range(1, 8), 3)

    def cost(path):
        return sum(map(graph.cost, path))

    paths = list(every_path(graph, [start], goal))
    assert cost(cheapest_path(graph, start, {goal}, set(), budget)) == cost(
        shortest_path(graph, start, {goal})
    )
    assert count_paths(graph, start, {goal}, set(), budget) == len(paths)
    passing = [path for path in paths if via in path]
    assert count_paths(graph, start, {goal}, {via}, budget) == len(passing)
    assert cost(cheapest_path(graph, start, {goal}, {via}, budget)) == min(map(cost, passing), default=0)
    ways_round = [
        count_paths(graph, start, {near}, set(), budget) for near in graph.neighbours.get(start, ())
    ]
    assert bool(cycle_through(graph, start)) == (max(ways_round, default=0) > 1)


def test_solving_ends_with_its_time():
    with pytest.raises(NoAnswerError) as caught:
        count_paths(Graph.of(combinations(range(1, 30), 2)), 1, {2}, set(), Budget(0.1))
    assert caught.value.cause is Cause.TIMED_OUT


def test_repeated_questions_leave_nothing_behind(reasoner_on):
    links = [Fact(a + b, FactKind.RELATION, a, "connected to", b) for a, b in combinations("pqrs", 2)]
    reasoner = reasoner_on(World.of([Entity(room, "room", room) for room in "pqrs"], links))

    def held_after(count):
        for _ in range(count):
            assert reasoner.ask("how many routes are there from p to q").answer == "5"
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    held_after(2)
    tracemalloc.start()
    try:
        before = held_after(5)
        assert held_after(25) - before < 10_000
    finally:
        tracemalloc.stop()
