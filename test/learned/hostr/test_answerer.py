"""`ns-reasoner train answers` on small made-up recordings, and then `ask`."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.inference.model_file import read_model
from ns_reasoner_ros.learned.hostr.card import PART, AnswersCard
from ns_reasoner_ros.learned.hostr.tracks import WatchedWindow, tracks_of
from ns_reasoner_ros.learned.hostr.training import comparison, fitting
from ns_reasoner_ros.learned.hostr.training.examples import card_for, examples_of, group_cases, naming_of
from ns_reasoner_ros.learned.hostr.wordings import FILE_NAME
from ns_reasoner_ros.learned.settings import EstimateSettings
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Cause, Method, Question, Status
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.coverage import Coverage
from ns_reasoner_ros.world.facts import Appearance, Entity, Fact, FactKind, Sighting, Span
from ns_reasoner_ros.world.file import load_world, save_world
from ns_reasoner_ros.world.world import World

SEATED = "Was the part seated properly?"
"""Only the boxes show it."""
TAPS = "How many knocks were needed?"
MOOD = "How did the worker look?"
"""Only the appearances show it."""
MOODS = ("calm", "in a hurry")
PARSED = "Did the person tap the part?"
VERSION_1 = Path(__file__).parent / "version_1"
LOOKS = np.eye(16, dtype=np.float32)


def recording(seed, **changes):
    chance = random.Random(seed)
    is_seated, taps, mood = seed % 2, seed // 2 % 3, seed // 6 % 2
    drop, x = (0.2 if is_seated else 0.0), chance.uniform(0.2, 0.6)
    content = {
        "entities": [Entity("p", "person"), Entity("part", "part")],
        "facts": [
            Fact(f"tap{number}", FactKind.ACTION, "p", "tap", "part", {}, 2.0 + 4 * number, 3.0 + 4 * number)
            for number in range(taps)
        ],
        "coverage": Coverage((Span(0, 10),)),
        "sightings": [
            Sighting("part", time, "camera", (x, y, x + 0.1, y + 0.1))
            for time, y in ((0, 0.3), (chance.uniform(3, 6), 0.3 + drop))
        ],
        "appearances": [Appearance("p", 1.0, "looks", LOOKS[mood])],
    }
    answers = {SEATED: "yes" if is_seated else "no", TAPS: str(taps), MOOD: MOODS[mood]}
    return World.of(**content | changes), answers | {PARSED: "yes" if taps else "no"}


def run(*args):
    return CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, lines = tmp_path_factory.mktemp("site"), []
    for seed in range(36):
        world, answers = recording(seed)
        save_world(world, folder / f"{seed}.json")
        for question, answer in answers.items():
            case = {"id": len(lines), "source": f"{seed}.json", "question": question, "answer": answer}
            lines.append(json.dumps(case | ({"choices": MOODS} if question == MOOD else {})))
    (folder / "cases.jsonl").write_text("\n".join(lines))
    (folder / "site.yaml").write_text(
        f"/**:\n  ros__parameters:\n    estimates.trained_model: {folder}/model"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "FOLDS", 2)
        patch.setattr(fitting, "MAX_STEPS", 130)
        result = run(
            "train",
            "answers",
            folder / "cases.jsonl",
            "-o",
            folder / "model",
            "--config",
            folder / "site.yaml",
        )
    (folder / "report.txt").write_text(result.output)
    return folder


@pytest.fixture
def reasoner(site):
    settings = Settings(estimates=EstimateSettings(trained_model=str(site / "model")))
    return Reasoner(settings, world=recording(101)[0])


def test_train_reports_each_question_beside_its_baselines(site):
    report = (site / "report.txt").read_text()
    for title in (f'"{SEATED}" (open)', f'"{TAPS}" (count)', f'"{MOOD}" (choice)'):
        assert title in report
    assert report.count("right when kept back") == report.count("by the question alone") == 4
    assert "with no teaching      100.0% (36 of 36)" in report


@pytest.mark.parametrize("question", [SEATED, TAPS, MOOD])
def test_it_learns_with_each_head(reasoner, question):
    right = 0
    for seed in range(100, 112):
        reasoner.world, answers = recording(seed)
        right += reasoner.ask(question).answer == answers[question]
    assert right >= 11


def test_an_answer_says_that_it_is_an_estimate_and_where_it_looked(reasoner):
    answer = reasoner.ask("has the part been properly seated", since=1)
    assert (answer.answer, answer.truth, answer.method) == ("yes", True, Method.LEARNED)
    assert answer.reason.startswith("This is an estimate for 1 s to 10 s, by a model taught on 36 cases")
    assert (answer.understood_as, answer.as_of) == (SEATED, 10)
    assert 0.5 < answer.confidence < 0.98
    assert (
        {entity.id for entity in answer.entities}
        == {piece.fact.subject for piece in answer.evidence}
        == {"p", "part"}
    )
    assert all(
        1 <= piece.fact.start < piece.fact.end <= 10 and piece.fact.source == "learned"
        for piece in answer.evidence
    )
    assert sum(piece.fact.confidence for piece in answer.evidence) == pytest.approx(1, abs=0.01)
    assert json.loads(json.dumps(answer.to_dict()))["method"] == "learned"


def test_choices_are_given_back_as_they_came(reasoner):
    assert reasoner.ask(SEATED, choices=["No.", "Yes."]).answer == "Yes."
    assert reasoner.ask(TAPS, choices=["one", "two"]).number == 2
    assert reasoner.ask(MOOD, choices=["In a hurry", "Calm"]).answer == "Calm"
    assert reasoner.ask(MOOD, choices=["calm", "asleep"]).cause is Cause.NOT_LOOKED_FOR
    assert reasoner.ask(SEATED, choices=["red", "blue"]).cause is Cause.BAD_REQUEST


@pytest.mark.parametrize(
    ("changes", "options", "cause"),
    [
        ({"coverage": Coverage(())}, {}, Cause.NOT_WATCHING),
        ({}, {"now": 20.0}, Cause.NOT_WATCHING),
        ({}, {"since": 50.0, "until": 60.0}, Cause.NOT_WATCHING),
        ({"coverage": Coverage((Span(0, 3), Span(7, 10)))}, {}, Cause.NOT_WATCHING),
        ({"coverage": Coverage((Span(4, 10),), forgotten_until=4)}, {"since": 0.0}, Cause.FORGOTTEN),
        ({"coverage": Coverage((Span(0, 600),))}, {}, Cause.BAD_REQUEST),
        ({}, {"since": 9.0}, Cause.BAD_REQUEST),
        ({}, {"since": float("nan")}, Cause.BAD_REQUEST),
        ({"sightings": []}, {}, Cause.NOT_LOOKED_FOR),
        ({"appearances": []}, {}, Cause.NOT_LOOKED_FOR),
        ({"entities": []}, {}, Cause.NOT_LOOKED_FOR),
        ({"entities": [Entity("p", "person"), Entity("part", "dog")]}, {}, Cause.NOT_LOOKED_FOR),
        ({"entities": [Entity("p", "cat"), Entity("part", "dog")]}, {}, Cause.NOT_LOOKED_FOR),
    ],
)
def test_it_does_not_guess_where_it_has_nothing_to_go_by(reasoner, changes, options, cause):
    world, _ = recording(101, **changes)
    answer = Responder(reasoner.settings).answer(world, Question(SEATED, **options))
    assert (answer.status, answer.cause, answer.answer) == (Status.UNKNOWN, cause, "")


def test_a_question_can_name_its_own_window(reasoner):
    reasoner.world, _ = recording(101, coverage=Coverage((Span(-600, 10),)), marks={"cycle start": 0.0})
    for ending in ("in the last 10 seconds", "since cycle start"):
        assert "estimate for 0 s to 10 s" in reasoner.ask(f"Was the part seated properly {ending}?").reason
    assert reasoner.ask("Was the part seated properly since lunch?").status is not Status.ANSWERED


def test_an_unsure_estimate_is_unknown(reasoner):
    strict = reasoner.settings.model_copy(update={"answers": AnswerSettings(min_confidence=0.99)})
    answer = Reasoner(strict, world=reasoner.world).ask(SEATED)
    assert (answer.cause, answer.method) == (Cause.LOW_CONFIDENCE, Method.LEARNED)


def test_a_taught_question_goes_before_the_grammar_until_it_is_struck_from_the_list(reasoner, site, tmp_path):
    assert reasoner.ask(PARSED).method is Method.LEARNED
    assert reasoner.ask("Is there a person?").method is None
    shutil.copytree(site / "model", tmp_path / "model")
    path = tmp_path / "model" / FILE_NAME
    path.write_text(path.read_text().replace(PARSED, "Was it ever taught?"))
    edited = Reasoner(
        Settings(estimates=EstimateSettings(trained_model=str(path.parent))), world=reasoner.world
    )
    assert (edited.ask(PARSED).answer, edited.ask(PARSED).method) == ("yes", None)
    with pytest.raises(ReasonerError, match="which the model was not taught"):
        edited.ask("Was it ever taught?")


def test_a_model_of_the_first_format_still_answers():
    """The files in version_1/ never change: they stand for the models that users have trained."""
    reasoner = Reasoner(Settings(estimates=EstimateSettings(trained_model=str(VERSION_1))))
    reasoner.observe(VERSION_1 / "recording.json")
    answers = [reasoner.ask(question) for question in (SEATED, TAPS, MOOD)]
    assert [text.answer for text in answers] == ["yes", "2", "calm"]
    assert [text.confidence for text in answers] == pytest.approx([0.974, 0.959, 0.974], abs=0.002)
    assert [text.evidence[0].fact.confidence for text in answers] == pytest.approx(
        [0.752, 0.831, 0.751], abs=0.002
    )


def test_a_model_of_the_first_format_is_given_the_inputs_that_it_was_trained_on():
    """That one has learned to ignore most of them, and a user's may not have."""
    card, frozen = read_model(VERSION_1, PART, AnswersCard).card, np.load(VERSION_1 / "inputs.npz")
    snapshot = load_world(VERSION_1 / "recording.json").snapshot()
    tracks = tracks_of(WatchedWindow(snapshot, Question(SEATED), AnswerSettings()), card.senses)
    given = {"traits": tracks.traits, "ticks": tracks.ticks, "query": card.query(card.lessons[1], 10)}
    for name, array in given.items():
        np.testing.assert_allclose(array, frozen[name], atol=1e-4)


def viewed(seed, time=1.0):
    """Only the part's own view tells the two kinds apart."""
    looks = [Appearance("p", 1.0, "looks", LOOKS[0]), Appearance("part", time, "looks", LOOKS[2 + seed % 2])]
    return recording(0, appearances=looks, coverage=Coverage((Span(0, 20),)))[0]


def test_it_learns_from_a_things_own_view_even_one_taken_after_the_window(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "FOLDS", 2)
    monkeypatch.setattr(fitting, "MAX_STEPS", 60)
    labelled = [(case, viewed(case.id)) for case in cases(24, window=(0, 10))]
    fitting.train_answerer(examples_of(labelled, AnswerSettings()), tmp_path, 0, lambda *_: None)
    responder = Responder(Settings(estimates=EstimateSettings(trained_model=str(tmp_path))))
    question = Question(SEATED, since=0, until=10)
    assert [responder.answer(viewed(seed, 15.0), question).answer for seed in (0, 1)] == ["yes", "no"]
    assert responder.answer(recording(0)[0], question).cause is Cause.NOT_LOOKED_FOR


def test_a_model_of_the_first_format_does_not_take_a_things_view_for_a_persons_look():
    senses = read_model(VERSION_1, PART, AnswersCard).card.senses
    person, part = (Appearance(name, 1.0, "looks", LOOKS[0]) for name in ("p", "part"))
    worlds = (recording(1, appearances=looks)[0] for looks in ([person], [person, part]))
    without, given = (
        tracks_of(WatchedWindow(world.snapshot(), Question(SEATED), AnswerSettings()), senses)
        for world in worlds
    )
    np.testing.assert_array_equal(given.ticks, without.ticks)


def test_a_count_far_over_those_taught_is_unknown(reasoner):
    taps = [
        Fact(f"t{number}", FactKind.ACTION, "p", "tap", "part", {}, number + 0.5, number + 1.0)
        for number in range(9)
    ]
    reasoner.world, _ = recording(101, facts=taps)
    assert "more than was taught" in reasoner.ask(TAPS).reason


def test_a_question_that_was_not_learned_is_unknown_however_common_one_answer_is(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "FOLDS", 2)
    monkeypatch.setattr(fitting, "MAX_STEPS", 30)
    labelled = [
        (Case(id=seed, source="a.json", question=SEATED, answer="yes" if seed > 2 else "no"), recording(1)[0])
        for seed in range(24)
    ]
    reports = fitting.train_answerer(examples_of(labelled, AnswerSettings()), tmp_path, 0, lambda *_: None)
    assert reports[0].confidence > 0.7
    settings = Settings(estimates=EstimateSettings(trained_model=str(tmp_path)))
    answer = Reasoner(settings, world=labelled[0][1]).ask(SEATED)
    assert (answer.cause, "better than a guess" in answer.reason) == (Cause.LOW_CONFIDENCE, True)


def test_an_answer_that_is_a_label_is_tied_to_the_things_with_it_and_a_slip_is_pointed_out(caplog):
    answers = ["The part"] * 6 + ["person"] * 6 + ["prat"]
    labelled = [
        (Case(id=place, source="a.json", question="What fell?", answer=answer), recording(1)[0])
        for place, answer in enumerate(answers)
    ]
    card = card_for(examples_of(labelled, AnswerSettings()), 0)
    tied = {(card.senses.terms[row - 2], card.answers[out - 1]) for row, out in np.argwhere(naming_of(card))}
    assert tied == {("label=part", "The part"), ("label=person", "person")}
    assert '"prat" is too rare to learn (case 12)' in caplog.text


def test_the_commands_use_it(site):
    config = ("--config", site / "site.yaml")
    assert "This is an estimate" in run("ask", SEATED, "--from", site / "1.json", *config).output
    run("eval", site / "cases.jsonl", "--answers", site / "answers.jsonl", *config)
    assert {json.loads(line)["method"] for line in (site / "answers.jsonl").read_text().splitlines()} == {
        "learned"
    }


def test_the_grammar_waits_for_no_network_and_an_estimate_needs_no_torch(site):
    script = f"""
import sys
from pathlib import Path
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.settings import load_settings
reasoner = Reasoner(load_settings(Path({str(site / "site.yaml")!r})))
reasoner.observe({str(site / "1.json")!r})
assert reasoner.ask("Is there a person?").truth and not {{"onnx", "onnxruntime"}} & set(sys.modules)
assert reasoner.ask({SEATED!r}).truth and "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def cases(count, **fields):
    plain = {"source": "a.json", "question": SEATED}
    return [
        Case(**{"id": number, "answer": ("yes", "no")[number % 2], **plain, **fields})
        for number in range(count)
    ]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (cases(5), "only 5 of the 12 cases"),
        (cases(20, answer="yes"), 'always has the answer "yes"'),
        (cases(20, answer=None), 'no case has an "answer"'),
        (cases(20, choices=("red", "blue")), "not among its choices"),
        (cases(20, question=" "), "question is empty"),
    ],
)
def test_cases_that_teach_nothing_are_refused(given, message):
    with pytest.raises(ReasonerError, match=message):
        group_cases(given)


def test_overlapping_windows_of_one_recording_cannot_check_each_other(tmp_path):
    world, _ = recording(1)
    groups = examples_of([(case, world) for case in cases(20)], AnswerSettings())
    with pytest.raises(ReasonerError, match="too few separate stretches"):
        fitting.train_answerer(groups, tmp_path, 0, print)


def test_simulated_cases_are_seeded_and_balanced():
    first, second = ([case for case, _ in comparison.site_cases("a", 1)] for _ in range(2))
    assert first == second
    assert comparison.HOW_MANY in {case.question for case in first}
    answers = [case.answer for case, _ in comparison.everyday_cases("a", 2)]
    assert answers.count("yes") == answers.count("no") > 0
