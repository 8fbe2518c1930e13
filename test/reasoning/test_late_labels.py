from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.world.facts import LookedFor, Span, Update


def test_a_label_added_late_leaves_only_the_past_in_doubt():
    reasoner = Reasoner()
    for stamp in range(20):
        labels = frozenset({"cup" if stamp < 10 else "wrench"})
        reasoner.world.apply(Update("head", "run", stamp, Span(0, stamp), LookedFor(labels, frozenset())))
    assert reasoner.ask("is there a wrench").truth is False
    assert reasoner.ask("was there a wrench").cause is Cause.NOT_LOOKED_FOR
    assert reasoner.ask("is there a cup").cause is Cause.NOT_LOOKED_FOR
