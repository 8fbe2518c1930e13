import pytest

from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.facts import MISTAKABLE, Entity, Fact, FactKind, Told
from ns_reasoner_ros.world.world import World

RESPONDER = Responder(Settings(answers=AnswerSettings(min_confidence=0)))


@pytest.mark.parametrize(
    ("question", "answer", "confidence"),
    [
        ("Did Ana open the box?", "no", 0.5),
        ("Did Ana take the cup?", "yes", 0.5),
        ("Who took the cup?", "Ana", 0.5),
        ("Did the person who took the cup open the box?", "no", 0.5),
        ("Did anyone open the box?", "yes", 1),
        ("Did Ana take the box?", "no", 1),
        ("Did Cy open the box?", "no", 1),
        ("How many people are there?", "3", 1),
    ],
)
def test_only_an_answer_that_tells_mistakable_persons_apart_is_in_doubt(question, answer, confidence):
    persons = [Entity("a", "person", "Ana"), Entity("b", "person"), Entity("c", "person", "Cy")]
    facts = [
        Fact("take", FactKind.ACTION, "a", "take", "cup", start=1, end=2),
        *(Fact(name, FactKind.STATE, name, MISTAKABLE, start=5, end=5, confidence=0.5) for name in "ab"),
        Fact("open", FactKind.ACTION, "b", "open", "box", start=8, end=9),
    ]
    world = World.of(
        [*persons, Entity("cup", "cup"), Entity("box", "box")], facts, told={"a": Told(name="Ana")}
    )
    given = RESPONDER.answer(world, Question(question))
    assert (given.answer, given.confidence) == (answer, confidence)
