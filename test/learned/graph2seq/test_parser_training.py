"""Generating questions, training the parser on them, and teaching it a user's pairs."""

import json
from itertools import islice
from random import Random

import numpy as np
import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import WORD_WIDTH
from ns_reasoner_ros.learned.graph2seq.parser.dependencies import pipeline
from ns_reasoner_ros.learned.graph2seq.parser.steps import program_of, steps_of
from ns_reasoner_ros.learned.graph2seq.parser.training.batches import encode_examples
from ns_reasoner_ros.learned.graph2seq.parser.training.comparison import bleu
from ns_reasoner_ros.learned.graph2seq.parser.training.examples import Example, generated, load_pairs
from ns_reasoner_ros.learned.graph2seq.parser.training.fitting import (
    Recipe,
    Trainer,
    as_parser,
    train_further,
)
from ns_reasoner_ros.learned.graph2seq.parser.training.wordings import Wordings
from ns_reasoner_ros.learned.training.model_folder import write_folder
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Status
from ns_reasoner_ros.reasoning.program import read_program
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.file import world_from_json

PAIR = {"question": "Is the line starved?", "program": 'negate(exists(present(things("pallet"))))'}


def embed(word):
    return (np.random.default_rng(list(word.encode())).normal(size=WORD_WIDTH) / 20).astype(np.float32)


def quietly(*_):
    pass


@pytest.fixture(scope="module")
def wordings():
    return Wordings()


def test_a_seed_decides_the_questions_and_each_program_survives_as_tokens(wordings):
    one, other = (list(islice(generated(wordings, Random(3), held_out=False), 120)) for _ in range(2))
    assert one == other
    assert 0 < sum(example.program is None for example in one) < 40
    for example in one:
        assert not set(example.question) & set("<>$(){}|")
        assert program_of([step.token for step in steps_of(example.program)]) == example.program


def test_a_way_of_asking_is_held_out_whatever_fills_it(wordings):
    random, ways = Random(0), {True: set(), False: set()}
    for phrase in (wordings.draw("Utterance", random) for _ in range(1500)):
        ways[phrase.is_held_out].add(phrase.parts["Question"].wording)
    assert len(ways[True]) > 20
    assert ways[True].isdisjoint(ways[False])


@pytest.mark.parametrize("graph", ["none", "adaptive", "dependency"])
def test_each_encoder_learns_and_runs_on_a_length_that_it_was_not_exported_with(wordings, graph):
    if graph == "dependency":
        try:
            pipeline()
        except ReasonerError as error:
            pytest.skip(str(error))
    asked = {"tally up the cups": 'count(things("cup"))', "spot any boxes around": 'exists(things("box"))'}
    examples = [Example(text, read_program(program), wordings.world) for text, program in asked.items()]
    framing = {word for text in asked for word in text.split()}
    encoded = list(encode_examples(2 * examples, framing))
    trainer = Trainer.new(graph, 0, encoded, framing, embed)
    trainer.train(encoded, 25, 5e-3, quietly)
    with as_parser(trainer.files(), embed) as parser:
        assert [parser.parse(text, wordings.world).program.text for text in asked] == list(asked.values())


def test_a_users_pair_is_learned_and_the_rest_is_kept(tmp_path):
    world = world_from_json('{"format": "ns-world/1", "entities": [{"id": "p", "label": "pallet"}]}')
    assert Reasoner(world=world).ask("Are we starved of work?").status is Status.NOT_UNDERSTOOD
    path = tmp_path / "pairs.jsonl"
    path.write_text(json.dumps(PAIR | {"question": "Are we starved of work?"}))
    write_folder(tmp_path, train_further(load_pairs(path), 0, embed, quietly, Recipe(600, 50, 1e-3, 30)))
    # So short a training teaches the reading, but not yet confidence in it.
    floors = {
        "parser": {"trained_model": str(tmp_path), "min_confidence": 0},
        "answers": {"min_confidence": 0},
    }
    taught = Reasoner(Settings(**floors), world=world)
    assert taught.ask("are we starved of work").answer == "no"
    assert taught.ask("Work out the number of pallets").answer == "1"


def test_pairs_are_read_as_users_save_them(tmp_path):
    path = tmp_path / "pairs.jsonl"
    lines = [json.dumps(PAIR), "", json.dumps(PAIR), '{"question": "Is it lunch time?", "program": null}']
    path.write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert [pair.program and pair.program.text for pair in load_pairs(path)] == [PAIR["program"], None]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "has no pairs"),
        ([{"question": "Ready?"}], "line 1: program"),
        ([PAIR | {"question": "?"}], "from 1 to 40 words"),
        ([PAIR | {"program": 'cuont(things("cup"))'}], "line 1: program: .*Did you mean count"),
        ([PAIR, PAIR | {"program": None}], "line 2: an earlier line"),
    ],
)
def test_a_bad_pair_is_named(tmp_path, lines, message):
    path = tmp_path / "pairs.jsonl"
    path.write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(ReasonerError, match=message):
        load_pairs(path)


def test_bleu_counts_shared_runs_and_punishes_brevity():
    assert bleu(["abcde"], ["abcde"]) == 1
    assert bleu(["abcdx"], ["abcde"]) == pytest.approx((4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25)
    assert bleu(["abcd"], ["abcdefgh"]) == pytest.approx(np.exp(-1))
    assert bleu(["a"], ["abcd"]) == 0
