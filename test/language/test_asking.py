import math
import subprocess
import sys

import pytest

from ns_reasoner_ros import Reasoner
from ns_reasoner_ros.reasoning.answer import Cause, Status
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind
from ns_reasoner_ros.world.world import World


def test_an_answer_carries_its_reading_evidence_and_trace(ask):
    answer = ask("Did Ana take the cup before opening the box?")
    assert (answer.answer, answer.truth, answer.confidence, answer.as_of) == ("no", False, 1, 120)
    assert answer.understood_as == "Whether Ana took a cup before Ana opened a box"
    assert answer.reason == "Ana opened the box at 3.1 s, and Ana took the cup from the table at 7.4 s."
    assert [item.text for item in answer.evidence] == ["Ana open box", "Ana take cup"]
    assert (answer.trace[-1].program, answer.trace[-1].result) == (answer.program, "no")
    assert ask(answer.program) == answer


def test_a_no_says_which_event_never_happened(ask):
    assert ask("Did Ben take the knife before sitting down?").reason == "Ben never sat down."


def test_entities_say_where_and_when_they_were_seen(ask):
    (book,) = ask("What is Ana holding?").entities
    assert (book.id, book.position, book.last_seen) == ("book", (0.9, 1.3, 0.7), 120)


@pytest.mark.parametrize(
    "text",
    [
        "DID ANA PICK UP A MUG",
        "has she grabbed the cup?",
        "was the cup picked up by anybody",
        "Did Ana pick the cup up",
        "could you tell me whether Ana took the cup, please",
        "did ana tkae the cpu",
    ],
)
def test_wording_does_not_matter(ask, text):
    assert [item.fact.start for item in ask(text).evidence] == [7.4]


def test_a_mended_word_is_reported(ask):
    assert 'reading "knfe" as "knife"' in ask("Who took the knfe?").understood_as


def test_a_real_word_is_not_mended_into_another(ask):
    assert ask("Did Ana take the cub?").answer == "no"
    assert ask("Did Ana take the cap?").answer == "no"


def test_a_slip_with_two_readings_is_refused(ask):
    assert '"caup" may be "cap" or "cup"' in ask("Did Ana take the caup?").reason


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Why did Ana open the box?", "why"),
        ("Did Ana take the cup quickly?", "quickly"),
        ("Did Ana take the chipped cup?", "chipped"),
        ("Did Ana almost take the cup?", "almost"),
        ("Did Ana take the cup yesterday?", "yesterday"),
        ("Did Ana try to open the box?", "try"),
        ("Did Ana take the other cup?", "other"),
        ("Will Ben take the cup?", "will"),
        ("What is the capital of France?", "capital"),
    ],
)
def test_a_refusal_names_the_word_and_offers_only_a_question_with_the_same_sense(ask, text, word):
    answer = ask(text)
    assert (answer.status, answer.cause) == (Status.NOT_UNDERSTOOD, Cause.BAD_REQUEST)
    problem, _, offer = answer.reason.partition("; try ")
    assert f'"{word}"' in problem
    assert offer == ('"Did Ana take the cup?".' if word == "quickly" else "")


def test_a_world_brings_its_own_words():
    world = World.of(
        [
            Entity("r", "robot", "Wall-E"),
            Entity("f", "flux_capacitor", attributes={"finish": "anodised", "calibrated": True}),
            Entity("j", "jig"),
        ],
        [
            Fact("a", FactKind.ACTION, "r", "deburr", "f", start=1, end=2),
            Fact("b", FactKind.RELATION, "f", "clamped to", "j", start=3),
            Fact("c", FactKind.STATE, "j", "energised", start=4),
        ],
    )
    expected = {
        "What did Wall-E deburr?": "flux_capacitor",
        "Was the flux capacitor deburred before the jig was energised?": "yes",
        "What is clamped to the jig?": "flux_capacitor",
        "How many calibrated anodised things are there?": "1",
        "Is the jig energised?": "yes",
    }
    assert {text: Reasoner(world=world).ask(text).answer for text in expected} == expected


@pytest.mark.parametrize(
    ("text", "choices", "expected"),
    [
        ("Which object did Ana take after drinking?", ("The knife.", "The book.", "The mug."), "The book."),
        ("What did Ben do to the bread?", ("Ate.", "Cut.", "Sat on."), "Cut."),
        ("What happened before Ana walked?", ("Closed the box.", "Grabbed the mug."), "Grabbed the mug."),
        ("How many cups are there?", ("one", "two"), "two"),
        ("Is the box open?", ("No", "Yes"), "Yes"),
        ("What material is the knife?", ("wooden", "shiny"), "shiny"),
        ("What did Ben eat?", ("the bread", "nothing"), "nothing"),
    ],
)
def test_a_choice_is_given_as_it_was_offered(ask, text, choices, expected):
    assert ask(text, choices=choices).answer == expected


def test_of_two_true_choices_the_one_more_inside_the_window_wins(ask):
    choices = ("Walked.", "Drank from the cup.")
    assert ask("What did Ana do?", choices=choices, since=13, until=19).answer == choices[1]
    assert ask("What did Ana do?", choices=choices, since=8.5, until=16).answer == choices[0]


def test_no_true_choice_is_not_answered(ask):
    assert ask("What did Ben take?", choices=("the cup", "the book")).status is Status.UNKNOWN


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        (" ", {}, "empty"),
        ("Is there a cup " + "really " * 200, {}, "over 1000 characters"),
        ("Is there a cup?", {"since": 5, "until": 2}, "swap them"),
        ("Is there a cup?", {"until": math.nan}, '"until" is nan'),
        ("Is there a cup?", {"timeout_sec": -1}, "negative"),
        ("Did Ana walk since dinner?", {}, 'no mark called "dinner"'),
        ("Is there a cup" + " near a cup" * 80, {}, "nested"),
    ],
)
def test_a_bad_request_says_what_to_change(ask, text, options, reason):
    answer = ask(text, **options)
    assert answer.cause is Cause.BAD_REQUEST
    assert reason in answer.reason


def test_a_question_stops_when_its_time_is_spent(ask):
    answer = ask("Did Ana take the cup?", timeout_sec=1e-9)
    assert (answer.status, answer.cause) == (Status.UNKNOWN, Cause.TIMED_OUT)


def test_asking_imports_nothing_heavy():
    script = "import sys, ns_reasoner_ros.responding; print({'torch', 'cv2', 'rclpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
