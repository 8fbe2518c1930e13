import os
import subprocess
import sys

import pytest

from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.reasoning.dictionary import Senses, is_kind_of, look_up
from ns_reasoner_ros.reasoning.inflection import base_form, gerund, past, plural, singular
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind
from ns_reasoner_ros.world.world import World

RESPONDER = Responder(Settings())


@pytest.mark.parametrize(
    ("verb", "ing", "ed"),
    [
        ("reap", "reaping", "reaped"),
        ("refit", "refitting", "refitted"),
        ("staple", "stapling", "stapled"),
        ("sink", "sinking", "sank"),
        ("zorb", "zorbing", "zorbed"),
    ],
)
def test_verb_forms(verb, ing, ed):
    assert (gerund(verb), past(verb), base_form(ing), base_form(ed)) == (ing, ed, verb, verb)


def test_the_dictionary_tells_what_can_be_seen_from_what_cannot_and_from_what_is_no_word():
    assert look_up("papaya").noun
    assert look_up("knit").is_visible_verb
    assert look_up("price") == Senses()
    assert [look_up(word) for word in ("", "aaaa", "zorb", "zzzz", "\N{SNOWMAN}")] == [None] * 5


def test_kinds_go_one_way():
    assert is_kind_of("dachshund", "dog")
    assert not is_kind_of("dog", "dachshund")


def test_a_kind_that_only_the_dictionary_knows_counts_with_less_confidence():
    world = World.of([Entity("a", "papaya"), Entity("b", "anvil")], [])
    answer = RESPONDER.answer(world, Question("How many fruits are there?"))
    assert (answer.answer, answer.confidence) == ("1", 0.75)


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("lens", "lenses"),
        ("vase", "vases"),
        ("leaf", "leaves"),
        ("person", "people"),
        ("pliers", "pliers"),
        ("leftovers", "leftovers"),
        ("glasses", "glasses"),
        ("box of gloves", "boxes of gloves"),
        ("zorb", "zorbs"),
    ],
)
def test_noun_forms(one, many):
    assert (singular(one), singular(many), plural(one), plural(many)) == (one, one, many, many)


@pytest.mark.parametrize(
    ("label", "many"),
    [
        ("lens", "lenses"),
        ("cactus", "cacti"),
        ("cactus", "cactuses"),
        ("hoof", "hooves"),
        ("glass", "glasses"),
        ("glasses", "glasses"),
        ("pliers", "pliers"),
        ("bag of chips", "bags of chips"),
        ("pair of scissors", "pairs of scissors"),
        ("pair of scissors", "scissors"),
        ("box of gloves", "boxes of gloves"),
        ("box of gloves", "boxes"),
        ("axis", "axes"),
        ("zorbus", "zorbi"),
    ],
)
def test_a_label_answers_to_its_plural(label, many):
    world = World.of([Entity("a", label), Entity("b", label), Entity("c", "anvil")], [])
    assert RESPONDER.answer(world, Question(f"How many {many} are there?")).answer == "2"
    assert RESPONDER.answer(world, Question(f"Is there a {label}?")).answer == "yes"


def test_a_program_may_name_a_label_by_its_plural():
    world = World.of([Entity("a", "axis"), Entity("b", "zorbus")], [])
    assert RESPONDER.answer(world, Question('count(either(things("axes"), things("zorbi")))')).answer == "2"


@pytest.mark.parametrize(("spelt", "base"), [("took", "take"), ("sank", "sink")])
def test_a_world_may_spell_its_verbs_in_the_past(spelt, base):
    deed = Fact("f", FactKind.ACTION, "p", spelt, "c", start=1, end=2)
    world = World.of([Entity("p", "person"), Entity("c", "cup")], [deed])
    answer = RESPONDER.answer(world, Question(f"Did the person {base} the cup?"))
    assert (answer.answer, answer.reason) == ("yes", f"The person {spelt} the cup at 1 s.")


def test_inflecting_does_not_import_spacy(tmp_path):
    (tmp_path / "spacy.py").write_text("raise SystemExit('spaCy was imported')")
    code = "from ns_reasoner_ros.reasoning.inflection import past, singular; print(past(singular('zorbs')))"
    paths = os.pathsep.join([str(tmp_path), *sys.path])
    printed = subprocess.check_output([sys.executable, "-c", code], env={**os.environ, "PYTHONPATH": paths})
    assert printed.split() == [b"zorbed"]
