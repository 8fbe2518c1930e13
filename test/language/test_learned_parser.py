"""The shipped parser, as a user meets it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.model_file import SHIPPED_DIR, path_of
from ns_reasoner_ros.language.phrases import phrases_of
from ns_reasoner_ros.learned.graph2seq.parser.accounting import unplaced_word
from ns_reasoner_ros.learned.graph2seq.parser.card import DECODER, PARTS
from ns_reasoner_ros.learned.graph2seq.parser.sentence import read_sentence
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Cause, Method, Status
from ns_reasoner_ros.reasoning.program import read_program
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.file import world_from_json

HERE = Path(__file__).parent
ODD = "I would like the number of cups"


@pytest.fixture(scope="module")
def reasoner(kitchen):
    return Reasoner(world=kitchen)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (ODD, "2"),
        ("Is it the case that Ben opened the box?", "yes"),
        ("Who was responsible for cutting the bread?", "Ben"),
        ("What is the duration of Ana holding the cup?", "13 s"),
        ("Locate the red cup", "on the shelf"),
        ("On how many occasions did the box get opneed?", "2"),
    ],
)
def test_it_answers_what_the_grammar_cannot_and_says_so(ask, reasoner, question, expected):
    assert ask(question).status is Status.NOT_UNDERSTOOD
    answer = reasoner.ask(question)
    assert (answer.answer, answer.method) == (expected, Method.LEARNED)
    assert "by the learned parser" in answer.understood_as
    assert 0.5 < answer.confidence < reasoner.ask(answer.program).confidence


def test_it_copies_words_that_only_the_world_has():
    entities = '[{"id": "a", "label": "zorb", "attributes": {"mode": "idle"}}, {"id": "b", "label": "zorb"}]'
    world = world_from_json(f'{{"format": "ns-world/1", "entities": {entities}}}')
    answer = Reasoner(world=world).ask("Work out the number of idle zorbs")
    assert (answer.answer, answer.method) == ("1", Method.LEARNED)


def test_weights_of_version_1_still_work(kitchen, released_weights):
    reasoner = Reasoner(Settings(parser={"trained_model": str(released_weights)}), world=kitchen)
    asked = (ODD, "Who was responsible for cutting the bread?", "Work out the number of zorbs")
    assert [reasoner.ask(it).answer for it in asked] == ["2", "Ben", "0"]


def test_choices_and_suppositions_still_apply(reasoner):
    assert reasoner.ask(ODD, choices=["one", "two"]).answer == "two"
    assert reasoner.ask(ODD, suppose="add a green cup").answer == "3"


def test_questions_out_of_reach_are_refused(reasoner):
    questions = (HERE / "out_of_reach.txt").read_text(encoding="utf-8").splitlines()
    answered = [it for it in questions if reasoner.ask(it).status is Status.ANSWERED]
    assert len(questions) >= 100
    assert len(answered) <= 0.05 * len(questions), answered


@pytest.mark.parametrize(
    "text", ["?!", "\N{SNOWMAN}", "cup " * 30 + "of a " * 30, "x" * 900, "1e999 0.5 99999999999", "count("]
)
def test_odd_text_keeps_the_grammars_refusal(ask, reasoner, text):
    assert reasoner.ask(text) == ask(text)


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("how many cups are there", None),
        ("how many dirty cups are there", "dirty"),
        ("how many cups are not there", "not"),
        ("how many cups could there be", "could"),
        ("how many cups are there on the table", "table"),
    ],
)
def test_a_word_that_left_no_trace_is_found(kitchen, question, word):
    framing = {"how", "many", "are", "there", "not", "could", "be", "on", "the", "table"}
    sentence = read_sentence(question, phrases_of(kitchen.snapshot()), [], {*framing, "dirty"})
    program, copied = read_program('count(things("cup"))'), {sentence.words.index("cups")}
    assert unplaced_word(sentence, program, copied, framing) == word


@pytest.mark.parametrize("parser", [{"enabled": False}, {"min_confidence": 1}])
def test_it_can_be_turned_off_or_made_stricter(kitchen, ask, parser):
    assert Reasoner(Settings(parser=parser), world=kitchen).ask(ODD) == ask(ODD)


def test_its_doubt_can_take_an_answer_under_the_floor(kitchen):
    answer = Reasoner(Settings(answers={"min_confidence": 0.9999}), world=kitchen).ask(ODD)
    assert (answer.status, answer.cause, answer.answer) == (Status.UNKNOWN, Cause.LOW_CONFIDENCE, "")


def test_it_loads_late_and_needs_neither_torch_nor_a_download(tmp_path):
    script = f"""
import sys
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.settings import Settings
reasoner = Reasoner(Settings(inference={{"models_dir": {str(tmp_path)!r}}}))
reasoner.observe({str(HERE / "kitchen.json")!r})
print(reasoner.ask("Who cut the bread?").answer, "onnxruntime" in sys.modules)
print(reasoner.ask({ODD!r}).answer, reasoner.ask("Why is entropy rising?").status.value)
print("torch" in sys.modules, "huggingface_hub" in sys.modules)
"""
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert printed.splitlines() == ["Ben False", "2 not_understood", "False False"]
    assert not list(tmp_path.iterdir())


def test_a_missing_or_damaged_model_is_named(kitchen, tmp_path):
    with pytest.raises(ReasonerError, match="not a folder"):
        Reasoner(Settings(parser={"trained_model": str(tmp_path / "absent")}))
    for part in PARTS:
        shutil.copy(path_of(SHIPPED_DIR, part), tmp_path)
    path_of(tmp_path, DECODER).write_bytes(b"cut off")
    with pytest.raises(ReasonerError, match=r"parser_decoder\.onnx is damaged"):
        Reasoner(Settings(parser={"trained_model": str(tmp_path)}), world=kitchen).ask(ODD)
