import re
from pathlib import Path

import pytest

from ns_reasoner_ros.reasoning.answer import Cause, Question, Status
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind, LookedFor, Span, Update
from ns_reasoner_ros.world.file import load_world
from ns_reasoner_ros.world.settings import MemorySettings
from ns_reasoner_ros.world.telling import Telling
from ns_reasoner_ros.world.world import World

SITE = load_world(Path(__file__).with_name("site.json"))
MANUAL = (Path(__file__).parents[2] / "docs/reference/questions.md").read_text()
TO_THE_LAB = "How do I get from the kitchen to the lab?"


def relation(subject, obj, predicate="connected to", confidence=1.0):
    return Fact(
        f"{subject} {predicate} {obj}", FactKind.RELATION, subject, predicate, obj, confidence=confidence
    )


def metro(*facts, **attributes):
    """Aston - Brill - Cray - Dale on one line, and Brill - Eden - Dale on another."""
    lines = {"Red Arrow": ["Aston", "Brill", "Cray", "Dale"], "Blue": ["Brill", "Eden", "Dale"]}
    stations = {
        station: Entity(station, "station", station, attributes.get(station, {}))
        for line in lines.values()
        for station in line
    }
    known = [relation(line[n], line[n + 1]) for line in lines.values() for n in range(len(line) - 1)]
    known += [relation(station, name, "on") for name, line in lines.items() for station in line]
    return World.of(
        [
            *stations.values(),
            *(Entity(line_name, "line", line_name) for line_name in lines),
            Entity("m", "map"),
        ],
        [*known, *facts],
    )


METRO = metro(
    Aston={"size": "large", "disabled access": True, "architecture": "glass", "music": "rock n roll"},
    Brill={"size": "tiny", "disabled access": False, "architecture": "art-deco", "music": "none"},
    Cray={"size": "tiny", "cleanliness": "rat-infested", "architecture": "glass"},
    Dale={"size": "large", "disabled access": True},
)


@pytest.mark.parametrize(
    ("heading", "world"), [("On rooms and doors", SITE), ("On stations and lines", METRO)]
)
def test_the_manuals_examples(reasoner_on, heading, world):
    section = MANUAL.partition(heading)[2].partition("\n#")[0]
    examples = re.findall(r"^\| (.+\?) \| (.+?) \|$", section, re.MULTILINE)
    assert len(examples) > 10
    assert [(text, reasoner_on(world).ask(text).answer) for text, _ in examples] == examples


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("I'm in the office. How do I get to room 12?", "office, Room 12"),
        ("Can you tell me the way to the office, please?", "lobby, corridor, kitchen, office"),
        ("If the corridor is closed, how do I get from the kitchen to the lab?", "kitchen, office, lab"),
        ("how would I get from the kitchen to the lab if the corridor were removed", "kitchen, office, lab"),
        ("how do I get to the lab if the corridor is blocked", "no route"),
        (
            "a route between the kitchen and the lab that doesn't go through the corridor",
            "kitchen, office, lab",
        ),
        ("how do I get from the kitchen to the lab without passing the office or the corridor", "no route"),
        ("path to the corridor via the store room", "lobby, Store Room, lobby, corridor"),
        ("how many ways are there from the kitchen to the lab via the office", "1"),
        ("is the cup next to the box", "yes"),
        ("where is the cup", "in the lab"),
    ],
)
def test_other_wordings(reasoner_on, question, answer):
    assert reasoner_on(SITE).ask(question).answer == answer


@pytest.mark.parametrize(
    "supposed", ["the corridor is removed", "the corridor is closed", "the lab door is locked"]
)
def test_a_supposition_changes_the_route(reasoner_on, supposed):
    reasoner = reasoner_on(SITE)
    assert reasoner.ask(TO_THE_LAB, suppose=supposed).answer == "kitchen, office, lab"
    assert (
        reasoner.ask("can I get from the kitchen to the lab avoiding the office", suppose=supposed).answer
        == "no"
    )


def test_a_route_gives_its_stops_and_connections_in_order(reasoner_on):
    answer = reasoner_on(METRO).ask("how do I get from Eden to Aston")
    assert [entity.id for entity in answer.entities] == ["Eden", "Brill", "Aston"]
    assert [evidence.text for evidence in answer.evidence] == [
        "Brill connected to Eden",
        "Aston connected to Brill",
    ]
    assert reasoner_on(METRO).ask(answer.program).answer == answer.answer


def test_a_told_map_needs_no_camera_and_follows_what_is_told_later(reasoner_on):
    world, site = World(MemorySettings()), SITE.snapshot()
    world.apply(Update("camera", "run", 1000.0, Span(999.0, 1000.0), LookedFor(frozenset(), frozenset())))
    world.tell(Telling(tuple(site.entities()), tuple(site.facts())), 1010.0)
    world.tell(Telling(facts=(Fact("", FactKind.STATE, "d1", "locked", start=1020.0),)), 1020.0)
    responder = Responder(reasoner_on().settings)
    answers = [responder.answer(world, Question(TO_THE_LAB, until=until, now=30.0)) for until in (15.0, None)]
    assert [answer.answer for answer in answers] == ["kitchen, corridor, lab", "kitchen, office, lab"]


def test_a_slip_in_a_name_is_mended_and_owned_up_to(reasoner_on):
    reasoner = reasoner_on(METRO)
    answer = reasoner.ask("Are Astom and Brill adjacent?")
    assert (answer.answer, answer.confidence) == ("yes", 0.75)
    assert 'reading "astom" as "Aston"' in answer.understood_as
    assert reasoner.ask("Is there a station called Astom?").answer == "no"


@pytest.mark.parametrize(
    ("world", "question", "cause", "words"),
    [
        (SITE, "how do I get to room 13", Cause.BAD_REQUEST, "no place on the map is called"),
        (SITE, "how do I get to the box", Cause.NOT_LOOKED_FOR, "not known where"),
        (SITE, "how far is the lab from the lobby avoiding the corridor", Cause.IMPOSSIBLE, "no route leads"),
        (METRO, "how do I get to Dale", Cause.NOT_LOOKED_FOR, "where the robot is"),
        (
            World.of([Entity("c", "cup")]),
            "How many stations are between Aston and Dale?",
            Cause.NOT_LOOKED_FOR,
            "no map",
        ),
    ],
)
def test_what_is_not_known_is_said(reasoner_on, world, question, cause, words):
    answer = reasoner_on(world).ask(question)
    assert (answer.status, answer.cause) == (Status.UNKNOWN, cause)
    assert words in answer.reason.lower()


@pytest.mark.parametrize("confidence", [0.3, 0.7])
def test_a_doubtful_connection_lowers_only_the_answers_that_rest_on_it(reasoner_on, confidence):
    reasoner = reasoner_on(metro(relation("Aston", "Dale", confidence=confidence)))
    answer = reasoner.ask("Is Aston part of a cycle?")
    assert (answer.truth, answer.confidence) == (confidence > 0.5, 0.7)
    assert reasoner.ask("Is Cray part of a cycle?").confidence == 1


def test_a_map_that_was_not_read_in_full_is_not_trusted(reasoner_on):
    world = metro(Fact("whole", FactKind.STATE, "m", "read in full", confidence=0.4))
    assert reasoner_on(world).ask("Are Aston and Dale adjacent?").cause is Cause.LOW_CONFIDENCE


@pytest.mark.parametrize("name", ["Dont", "Then", "Way", "Will"])
def test_a_name_may_be_a_word_of_the_grammar(reasoner_on, name):
    world = World.of(
        [Entity(station, "station", station) for station in (name, "Brill")], [relation(name, "Brill")]
    )
    assert reasoner_on(world).ask(f"Are {name} and Brill adjacent?").answer == "yes"


def test_a_name_that_is_program_text_stays_a_name(reasoner_on):
    name = 'x"). :- link(A, B). %'
    world = World.of(
        [Entity("a", "room", "Hall"), Entity("b", "room", name), Entity("c", "room", "Yard")],
        [relation("a", "b"), relation("b", "c"), relation("a", "c")],
    )
    assert reasoner_on(world).ask("how many routes are there between Hall and Yard").answer == "2"
    assert reasoner_on(world).ask(f"route from Hall to Yard via {name}").answer == f"Hall, {name}, Yard"
