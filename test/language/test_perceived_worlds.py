"""What answers mean when the World comes from a camera, which misses things and may stop."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from camera_worlds import ENTITIES, SOUGHT, TAKE, act, asker, relation, saw, state, watching

from ns_reasoner_ros.reasoning.answer import Cause, Status
from ns_reasoner_ros.world.facts import (
    OUT_OF_VIEW,
    PRESENT,
    Candidate,
    Entity,
    Sighting,
    Viewpoint,
)
from ns_reasoner_ros.world.settings import MemorySettings


@pytest.mark.parametrize(
    "text", ["Did anyone take a cup?", "Is there a cup?", "How many cups are there?", "What happened?"]
)
def test_with_no_frames_nothing_is_known(text):
    answer = asker()(text)
    assert (answer.status, answer.cause) == (Status.UNKNOWN, Cause.NOT_WATCHING)
    assert "check that the camera is publishing" in answer.reason


def test_a_dead_camera_leaves_only_a_yes_about_the_past():
    ask = saw(TAKE, relation("holding", "cup", 6))
    assert ask("Is the person holding the cup?", now=32).answer == "yes"
    assert ask("Did the person take the cup?", now=60).answer == "yes"
    assert ask("How long did the person hold the cup?").number == 24
    for text in ("Is the person holding the cup?", "Did the person open the box?", "Is there a cup?"):
        assert ask(text, now=60).cause is Cause.NOT_WATCHING
    assert ask("Did the person open the box?", now=60, until=20).answer == "no"
    assert ask("Did the person hold the cup?", now=60, since=40).cause is Cause.NOT_WATCHING


def test_a_covered_lens_is_not_watching():
    ask = asker(watching(0, 10), replace(watching(0, 30), observed=None))
    assert ask("Did the person take the cup?").cause is Cause.NOT_WATCHING


def test_one_dead_camera_of_two_is_named_and_its_facts_lapse():
    ask = asker(watching(0, 10, relation("holding", "cup", 6), camera="back"), watching(0, 30))
    assert 'Camera "back"' in ask("Is the person holding the cup?", now=30).reason
    assert ask("Is there a box?", now=30).answer == "yes"


def test_an_old_gap_is_named_but_only_a_window_over_it_is_unknown():
    ask = asker(watching(0, 10), watching(20, 30))
    assert ask("Did the person take the cup?").answer == "no"
    assert "nothing was watched from 10 s to 20 s" in ask("Did the person take the cup?").reason
    assert ask("Did the person take the cup?", since=5).cause is Cause.NOT_WATCHING
    assert ask("Did the person take the cup in the last 15 seconds?").cause is Cause.NOT_WATCHING
    assert ask("Did the person take the cup in the last 5 seconds?").answer == "no"
    assert ask("Is the person holding the cup?", since=5).answer == "no"
    assert ask("Is the person holding the cup?", until=15).cause is Cause.NOT_WATCHING


def test_a_window_that_rolled_out_is_forgotten():
    ask = asker(watching(0, 10, TAKE), watching(0, 100), memory=MemorySettings(retention_sec=20))
    assert ask("Did the person take the cup?", since=0, until=10).cause is Cause.FORGOTTEN
    assert "before 80 s is forgotten" in ask("Did the person take the cup?").reason


@pytest.mark.parametrize(
    "text", ["Did the person take the broom?", "Did the person dance?", "Is there a red cup?"]
)
def test_what_nothing_looks_for_is_unknown(text):
    assert saw(TAKE)(text).cause is Cause.NOT_LOOKED_FOR


def test_a_label_added_later_says_nothing_of_the_time_before():
    wider = replace(watching(0, 60), looked_for=replace(SOUGHT, labels=SOUGHT.labels | {"broom"}))
    ask = asker(watching(0, 30), wider)
    assert ask("Did the person take the broom?").cause is Cause.NOT_LOOKED_FOR
    assert ask("Did the person take the broom?", since=40).answer == "no"


def test_logic_is_three_valued():
    ask = saw(TAKE)
    assert ask("Did the person take the cup or dance?").answer == "yes"
    assert ask("Did the person open the box and dance?").answer == "no"
    for text in (
        "take the cup and dance",
        "open the box or dance",
        "not dance",
        "take the cup before dancing",
    ):
        assert ask(f"Did the person {text}?").status is Status.UNKNOWN


def test_nothing_is_denied_of_a_thing_that_was_out_of_view():
    ask = saw(state("cup", PRESENT, 0, 20), state("cup", OUT_OF_VIEW, 10, 20), state("box", OUT_OF_VIEW, 25))
    assert ask("Did anyone take the cup?").cause is Cause.OUT_OF_VIEW
    assert ask("Did anyone take the cup?", until=8).answer == "no"
    assert ask("Is there a cup?").answer == "no"
    assert ask("Is there a box?").cause is Cause.OUT_OF_VIEW
    assert ask("When was the box last seen?").number == 25


def test_a_moment_out_of_view_hides_nothing_unless_the_thing_is_then_gone():
    glance = state("cup", OUT_OF_VIEW, 10, 10.5)
    assert saw(state("cup", PRESENT, 0), glance)("Did anyone take the cup?").answer == "no"
    assert saw(state("cup", PRESENT, 0, 11), glance)("Did anyone take the cup?").cause is Cause.OUT_OF_VIEW


def test_a_person_in_view_did_not_touch_what_was_out_of_view():
    question, spell = "Did the person take the cup?", state("cup", OUT_OF_VIEW, 10, 20)
    ask = saw(state("person", PRESENT, 0), state("cup", PRESENT, 0), spell)
    assert ask(question).answer == "no"
    for text in ("Did anyone take the cup?", "Was the cup taken?", "Who took the cup?"):
        assert ask(text).cause is Cause.OUT_OF_VIEW
    for person_left, cup_gone in ((15, None), (None, 20)):
        ask = saw(state("person", PRESENT, 0, person_left), state("cup", PRESENT, 0, cup_gone), spell)
        assert ask(question).cause is Cause.OUT_OF_VIEW


def test_a_plural_label_takes_a_plural_verb():
    ask = saw(relation("on", "bed", 1, 9, subject="c"), entities=(*ENTITIES, Entity("c", "clothes")))
    assert ask("What was on the bed?").reason.startswith("The clothes were on the bed")


def test_an_order_from_next_to_no_evidence_is_called_a_guess():
    answer = saw(TAKE, act("open", "box", 0, 1, 0.06))(
        "Did they take the cup before or after opening the box?"
    )
    assert (answer.status, answer.leaning) == (Status.UNKNOWN, "after")
    assert 0.5 <= answer.leaning_confidence < 0.53
    assert "This is a guess" in answer.reason
    assert "may have opened the box at 0 s, and the person took the cup at 5 s" in answer.reason


def test_before_or_after_uses_weak_evidence_but_prefers_strong():
    question = "Did the person eat before or after opening the box?"
    weak = (act("eat", None, 2, 3, 0.2), act("eat", None, 4, 5, 0.2), act("open", "box", 9, 10, 0.3))
    assert saw(*weak)(question).leaning == "before"
    assert saw(*weak, act("eat", None, 20, 21))(question).leaning == "after"
    assert saw(weak[0])(question).reason == "There is no sign that a person opened a box."


SITTING = (act("sit down", None, 5, 7, on=("bed",)), relation("sitting on", "bed", 7))
HOLDING = (act("hold", "cup", 5, None), relation("holding", "cup", 4.8))


@pytest.mark.parametrize("kept", [slice(0, 1), slice(1, 2), slice(0, 2)])
def test_an_action_and_its_relation_are_one_event(kept):
    ask = saw(*SITTING[kept], *HOLDING[kept], act("walk", None, 10, 12))
    assert ask("How many times did the person sit on the bed?").number == 1
    assert ask("How many times did the person hold a cup?").number == 1
    assert ask("What is the person holding?").answer == "cup"
    assert ask("Did the person hold a cup while walking?").answer == "yes"


def test_sitting_from_the_start_is_not_sitting_down():
    ask = saw(relation("sitting on", "bed", 0))
    assert (ask("Did the person sit down?").answer, ask("What is he sitting on?").answer) == ("no", "bed")


def test_an_action_whose_object_was_not_seen_is_not_denied():
    ask = saw(act("eat", None, 5, 9))
    assert ask("Did the person eat something?").answer == "yes"
    assert ask("What did the person eat?").status is Status.UNKNOWN
    assert ask("Did the person eat a sandwich?").status is Status.UNKNOWN


def test_a_noun_matches_other_labels_and_answers_use_the_label():
    bottle = Entity("b", "bottle", confidence=0.9, other_labels={"jar": 0.6})
    ask = saw(act("take", "b", 5, 6), entities=(*ENTITIES, bottle))
    as_jar, as_bottle = (ask(f"Did the person pick up the {noun}?") for noun in ("jar", "bottle"))
    assert as_jar.answer == "yes"
    assert as_jar.confidence < as_bottle.confidence
    assert ask("What did the person take?").answer == "bottle"


def test_where_a_thing_came_from_may_follow_from_where_it_stood():
    ask = saw(TAKE, relation("on", "table", 0, 5.5, subject="cup"))
    assert ask("Where did the person take the cup from?").answer == "table"
    assert saw(TAKE)("Did the person take the cup from the table?").status is Status.UNKNOWN


def test_leftmost_is_by_where_things_first_stood_whichever_way_the_camera_turned():
    def seen(entity, time, left):
        return Sighting(entity, time, "front", (left, 0.4, left + 0.1, 0.6))

    bottles = (ENTITIES[0], Entity("a", "bottle", "A"), Entity("b", "bottle", "B"))
    facts = (
        state("a", PRESENT, 0),
        state("b", PRESENT, 2, 25),
        act("take", "a", 5, 6),
        act("take", "b", 15, 16),
    )
    ask = asker(
        watching(0, 1, entities=bottles, sightings=(seen("a", 1, 0.4),)),
        watching(
            0, 2, entities=bottles, sightings=(seen("b", 2, 0.2),), viewpoint=Viewpoint("front", 2, (0.4, 0))
        ),
        watching(0, 30, *facts, entities=bottles, sightings=(seen("a", 8, 0.8),)),
    )
    assert ask("Did the person take the leftmost bottle before taking the rightmost bottle?").answer == "yes"
    assert ask("Which bottle is leftmost?", until=20).answer == "B"
    assert (ask("How many bottles are there?").number, ask("How many bottles were there?").number) == (1, 2)


def test_it_is_the_same_thing():
    cups = (*ENTITIES, Entity("other", "cup"))
    ask = saw(act("put down", "other", 2, 3), TAKE, entities=cups)
    assert ask("Did the person put down a cup before taking a cup?").answer == "yes"
    assert ask("Did the person put down a cup before taking it?").answer == "no"


def test_an_order_is_not_asserted_of_what_was_barely_seen():
    ask = saw(act("take", "cup", 2, 3), act("open", "box", 8, 9, 0.4), act("eat", None, 12, 13, 0.15))
    assert ask("Did the person take the cup before opening the box?").status is Status.UNKNOWN
    assert ask("Did the person take the cup before eating?").answer == "no"


class Reader:
    """Finds reading, and cannot tell anything else."""

    def __init__(self):
        self.calls = []

    def name(self, noun):
        return {}

    def ground(self, verb, noun):
        self.calls.append((verb, noun))
        return [Candidate(act("read", None, 10, 20), "phrase", {"score": 3})] if verb == "read" else None

    def can_deny(self, noun):
        return True


def test_a_grounder_adds_to_the_stored_facts_and_is_asked_once_for_each_action():
    grounder = Reader()
    ask = asker(watching(0, 30, TAKE), grounder=grounder)
    answer = ask("Did the person read a magazine before or after grabbing the mug?")
    assert (answer.answer, answer.evidence[-1].text) == ("after", "person read magazine")
    assert "the person read a magazine at 10 s" in answer.reason
    assert grounder.calls == [("read", "magazine"), ("take", "cup")]
    assert ask("Did the person read a book?", until=8).answer == "no"
    assert ask("Did the person lie on the bed?").cause is Cause.NOT_LOOKED_FOR
    assert ask("What did the person read?").status is Status.UNKNOWN


def test_a_grounder_is_not_asked_about_a_narrowed_noun():
    grounder = Reader()
    assert (
        asker(watching(0, 30), grounder=grounder)("Did they read the leftmost book?").status is Status.UNKNOWN
    )
    assert grounder.calls == []


def test_one_human_may_have_been_seen_as_two_persons():
    ask = saw(TAKE, act("open", "box", 9, 10, subject="hand"), entities=(*ENTITIES, Entity("hand", "person")))
    assert ask("Did the person take the cup before opening the box?").answer == "yes"


def test_a_grounded_action_beside_a_stored_one_is_not_counted_again():
    ask = asker(watching(0, 30, act("read", "book", 21, 25)), grounder=Reader())
    assert ask("How many times did the person read a book?").number == 1


def test_a_grounders_time_is_not_the_questions(monkeypatch):
    class SlowReader(Reader):
        def ground(self, verb, noun):
            monkeypatch.setattr(
                "ns_reasoner_ros.reasoning.budget.time", SimpleNamespace(monotonic=lambda: 60)
            )
            return super().ground(verb, noun)

    monkeypatch.setattr("ns_reasoner_ros.reasoning.budget.time", SimpleNamespace(monotonic=lambda: 0))
    assert asker(watching(0, 30), grounder=SlowReader())("Did the person read?").answer == "yes"


def test_a_state_that_was_never_made_out_is_unknown():
    assert saw()("Is the box open?").status is Status.UNKNOWN
    assert saw(state("box", "closed", 0))("Is the box open?").answer == "no"
    assert saw(act("open", "box", 3, 4))("Is the box closed?").answer == "no"
