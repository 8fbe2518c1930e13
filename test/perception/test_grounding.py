"""Phrases found in stored appearances. A phrase's own embedding stands in for a picture of it."""

import numpy as np
import pytest

from ns_reasoner_ros.evaluation.benchmarks.growth import visited
from ns_reasoner_ros.inference.catalog import SIGLIP
from ns_reasoner_ros.inference.phrases import AppearancePhrases
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.perception.recognition.phrase_scores import PhraseScorer
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Cause, Status
from ns_reasoner_ros.world.facts import Appearance, Entity, Fact, FactKind, LookedFor, Span, Update
from ns_reasoner_ros.world.settings import MemorySettings
from ns_reasoner_ros.world.world import World

SOUGHT = LookedFor(frozenset({"person", "book", "cup", "guitar", "broom"}), frozenset({"take", "hold"}))
DAY = (
    ["walking"] * 6 + ["playing a guitar"] * 6 + ["walking"] * 6 + ["juggling oranges"] * 6 + ["walking"] * 6
)


@pytest.fixture(scope="module")
def look():
    encoder = AppearancePhrases(InferenceSettings())
    return {doing: encoder.embed(f"a photo of a person {doing}") for doing in set(DAY)}


@pytest.fixture(scope="module")
def reasoner():
    return Reasoner()


def live(world, look, seconds, *, model=SIGLIP.id, entities=(), facts=()):
    for second in seconds:
        seen = Appearance("p", float(second), model, look[DAY[second]].astype(np.float32))
        people = (Entity("p", "person"), *entities)
        world.apply(Update("cam", "", second, Span(0, second), SOUGHT, people, facts, appearances=(seen,)))
    return world


def test_a_phrase_that_nobody_configured_is_found_and_timed(reasoner, look):
    reasoner.world = live(World(), look, range(30))
    answer = reasoner.ask("did the person play the guitar")
    assert answer.answer == "yes"
    assert (answer.evidence[0].fact.start, answer.evidence[0].fact.end) == pytest.approx((6, 12), abs=1.6)
    assert reasoner.ask("did the person play the guitar", since=15).answer == "no"
    assert reasoner.ask("did the person throw the broom").answer == "no"


def test_it_follows_a_world_that_goes_on(reasoner, look):
    reasoner.world = live(World(), look, range(5))
    assert reasoner.ask("did the person play the guitar").answer == "no"
    live(reasoner.world, look, range(5, 15))
    assert reasoner.ask("did the person play the guitar").answer == "yes"


def test_a_repeated_question_works_on_no_stream_again(reasoner, monkeypatch):
    reasoner.world = visited(300)
    first = reasoner.ask("did the person play the guitar", timeout_sec=60)
    monkeypatch.setattr(PhraseScorer, "_stream_of", lambda *_: pytest.fail("a stream was worked on again"))
    again = reasoner.ask("did the person play the guitar", timeout_sec=60)
    assert (again.reason, again.confidence) == (first.reason, first.confidence)


def test_what_nothing_looks_for_is_never_denied(reasoner, look):
    reasoner.world = live(World(), look, range(30))
    answer = reasoner.ask("did the person take the umbrella")
    assert answer.status is Status.UNKNOWN
    assert answer.leaning != "no"
    assert reasoner.ask("did the person throw the umbrella").cause is Cause.NOT_LOOKED_FOR


def test_embeddings_of_another_model_are_not_read(reasoner, look):
    reasoner.world = live(World(), look, range(30), model="other/model")
    assert reasoner.ask("did the person play the guitar").cause is Cause.NOT_LOOKED_FOR


def test_a_tracked_take_is_not_counted_twice(reasoner, look):
    take = Fact("f", FactKind.ACTION, "p", "take", "g", start=1.0, end=2.0, confidence=0.9)
    reasoner.world = live(
        World(), look, range(30), entities=[Entity("g", "guitar", confidence=0.8)], facts=(take,)
    )
    assert reasoner.ask("how many times did the person take the guitar").answer == "1"


def test_what_a_thing_did_is_not_judged_by_how_persons_look(reasoner, look):
    reasoner.world = live(World(), look, range(30), entities=[Entity("b", "broom")])
    assert reasoner.ask("did the broom cover the person").cause is Cause.NOT_LOOKED_FOR


def test_a_phrase_is_not_denied_of_a_time_whose_looks_are_forgotten(reasoner, look):
    reasoner.world = live(World(MemorySettings(detail_retention_sec=10)), look, range(30))
    assert reasoner.ask("did the person play the guitar").cause is Cause.FORGOTTEN
    assert reasoner.ask("did the person play the guitar", since=21).cause is not Cause.FORGOTTEN
