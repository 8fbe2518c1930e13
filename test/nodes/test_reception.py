from ns_reasoner_ros.nodes.question_service.reception import Reception
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind, LookedFor, Span, Update
from ns_reasoner_ros.world.world import World

NOTHING = LookedFor(frozenset(), frozenset())


def update(start, stamp, *, run="run", holding=()):
    entities = tuple(Entity(name, name) for name in ("person", *holding))
    facts = tuple(Fact(name, FactKind.RELATION, "person", "holding", name, start=start) for name in holding)
    return Update("head", run, stamp, Span(start, stamp), NOTHING, entities, facts)


def starts(*messages, world=None):
    """Each message is a sequence number, the start of watching and a stamp."""
    reception = Reception(world or World())
    spans = [reception.limit(update(start, stamp), sequence).observed for sequence, start, stamp in messages]
    return [span and span.start for span in spans]


def test_an_unbroken_stream_is_left_alone_even_with_repeats():
    assert starts((0, 10, 10), (1, 10, 11), (2, 10, 12), (1, 10, 11), (3, 10, 13)) == [10] * 5


def test_what_was_not_heard_is_not_observed_until_the_parser_has_repeated_itself():
    messages = (7, 10, 17), (8, 10, 18), (9, 10, 19), (12, 10, 22), (13, 10, 25)
    assert starts(*messages) == [None, None, 19, None, 24]


def test_a_jump_back_lifts_the_limit():
    assert starts((7, 10, 17), (8, 1, 1), (9, 1, 2)) == [None, 1, 1]


def test_a_new_run_that_follows_on_misses_nothing():
    reception = Reception(World())
    reception.limit(update(10, 10), 0)
    assert reception.limit(update(11, 11, run="next"), 1).observed == (11, 11)
    assert reception.missed == 0


def test_a_memory_from_before_a_restart_waits_for_the_repeat_too():
    world = World()
    world.apply(update(10, 15))
    assert starts((0, 10, 10), (1, 10, 16), (2, 10, 18), world=world) == [None, None, 17]


def test_a_fact_whose_end_was_missed_ends_where_it_was_last_heard_of():
    world = World()
    reception = Reception(world)
    for sequence, stamp, holding in ((0, 11, ("cup", "knife")), (9, 20, ("cup",)), (10, 22, ())):
        world.apply(reception.limit(update(10, stamp, holding=holding), sequence))
    assert {fact.id: fact.end for fact in world.snapshot().facts()} == {"cup": None, "knife": 1}
    assert reception.missed == 8
