from ns_reasoner_ros.nodes.reception import Reception
from ns_reasoner_ros.world.facts import LookedFor, Span, Update


def starts(*messages):
    """Each message is a sequence number, the start of watching and a stamp."""
    reception = Reception()
    nothing = LookedFor(frozenset(), frozenset())
    return [
        reception.limit(Update("head", "run", stamp, Span(start, stamp), nothing), sequence).observed.start
        for sequence, start, stamp in messages
    ]


def test_an_unbroken_stream_is_left_alone_even_with_repeats():
    assert starts((0, 10, 10), (1, 10, 11), (2, 10, 12), (1, 10, 11), (3, 10, 13)) == [10] * 5


def test_what_was_not_heard_is_not_observed():
    assert starts((7, 10, 17), (8, 10, 18), (12, 10, 22), (13, 10, 23)) == [17, 17, 22, 22]


def test_a_jump_back_lifts_the_limit():
    assert starts((7, 10, 17), (8, 1, 1), (9, 1, 2)) == [17, 1, 1]
