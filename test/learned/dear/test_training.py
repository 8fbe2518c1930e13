"""`ns-reasoner train effects`, on memories of a simulated household."""

import json
import logging
import random

import pytest
from typer.testing import CliRunner

from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.effects.state import Atom, State
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.learned.dear.training import fitting
from ns_reasoner_ros.learned.dear.training.examples import example_of, vocabulary_of
from ns_reasoner_ros.learned.dear.training.fitting import Recipe
from ns_reasoner_ros.learned.dear.training.memories import actions_in
from ns_reasoner_ros.world.facts import Entity
from ns_reasoner_ros.world.file import load_world, save_world


class Household:
    """Each episode lasts 10 s, has its own things, and has its action from second 4 to 6."""

    def __init__(self):
        self.chance, self.now = random.Random(0), -10
        self.world = {"format": "ns-world/1", "actions": [], "relations": [], "states": []}
        self.world["entities"] = [{"id": "ana", "label": "person"}]

    def episode(self, *acts):
        for act in acts:
            self.now += 10
            act(self)
            for _ in range(self.chance.randint(0, 3)):
                self.fact(self.thing("chair", "plant", "table", "lamp"), self.chance.choice(["dirty", "off"]))
        return self

    def thing(self, *labels, **times):
        name = f"e{len(self.world['entities'])}"
        self.world["entities"].append({"id": name, "label": self.chance.choice(labels)})
        self.fact(name, "present", **times)
        return name

    def fact(self, subject, word, other=None, since=0, until=9):
        fact = {"subject": subject, "start": self.now + since, "end": self.now + until}
        if other:
            self.world["relations"].append(fact | {"predicate": word, "object": other})
        else:
            self.world["states"].append(fact | {"state": word})

    def act(self, verb, thing, **roles):
        fact = {"subject": "ana", "verb": verb, "object": thing, "roles": roles}
        self.world["actions"].append(fact | {"start": self.now + 4, "end": self.now + 6})

    def save(self, path):
        path.write_text(json.dumps(self.world))
        return path


def wipe(household):
    """The surface gets clean and the cloth dirty. Crumbs on it go, and other things stay."""
    surface, cloth = household.thing("table", "counter", "shelf"), household.thing("cloth", "sponge")
    household.act("wipe", surface, **{"with": [cloth]})
    household.fact(surface, "dirty", until=5)
    household.fact(surface, "clean", since=5)
    household.fact(cloth, "dirty", since=5)
    if household.chance.random() < 0.7:
        household.fact(household.thing("crumb", until=5), "on", surface, until=5)
    if household.chance.random() < 0.7:
        household.fact(household.thing("cup", "bowl", "book", "vase", "pen"), "on", surface)
    if household.chance.random() < 0.5:
        household.fact(household.thing("crumb"), "on", household.thing("floor", "table"))


def kick(household):
    """It works two times in three, and nothing shows when."""
    machine = household.thing("printer", "radio")
    household.act("kick", machine)
    household.fact(machine, "broken", until=9 if household.now % 30 == 0 else 5)


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    household = Household().episode(*[wipe] * 20, *[kick] * 20)
    save_world(load_world(household.save(folder / "diary.json")), folder / "memory.db")
    (folder / "actions.onnx").write_text("another part")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "STEPS_FOR_EACH_FURTHER_VERB", 0)
        output = run("train", "effects", folder / "memory.db", "-o", folder)
    assert 'Learned "wipe {thing} with {thing}"' in output
    assert (folder / "actions.onnx").read_text() == "another part"
    return folder


LABELS = {"b": "bench", "s": "stool", "r": "rag", "c1": "crumb", "c2": "crumb", "k": "kettle", "p": "printer"}
FACTS = [
    ("b", "dirty"),
    ("s", "dirty"),
    ("p", "broken"),
    ("c1", "on", "b"),
    ("c2", "on", "s"),
    ("k", "on", "b"),
]
LABELS["robot"] = "robot"
WORKSHOP = State(
    {key: Entity(key, label) for key, label in LABELS.items()}, {Atom(*fact): 1.0 for fact in FACTS}
)


def test_twenty_examples_teach_an_action_for_an_unseen_scene(folder, predict):
    after, prediction = predict(WORKSHOP, "Wipe the bench with the rag.", folder)
    assert after.entities.keys() == LABELS.keys() - {"c1"}
    assert after.facts.keys() - WORKSHOP.facts.keys() == {Atom("b", "clean"), Atom("r", "dirty")}
    assert WORKSHOP.facts.keys() - after.facts.keys() == {Atom("b", "dirty"), Atom("c1", "on", "b")}
    assert 0.7 < prediction.confidence < 0.96


def test_one_verbs_effects_never_come_with_another(folder, predict):
    for text, words in (("wipe the printer", {"clean", "dirty"}), ("kick the bench", {"broken"})):
        after, _ = predict(WORKSHOP, text, folder)
        assert {atom.predicate for atom in after.facts.keys() ^ WORKSHOP.facts.keys()} <= words
        assert after.entities == WORKSHOP.entities


def test_what_is_already_so_is_not_undone(folder, predict):
    once, _ = predict(WORKSHOP, "wipe the bench with the rag", folder)
    assert predict(once, "I wiped the bench with the rag", folder)[0] == once


def test_an_unreliable_action_gets_a_low_confidence(folder, predict):
    assert predict(WORKSHOP, "kick the printer", folder)[1].confidence < 0.75


def test_it_abstains_on_what_it_was_not_taught(folder, predict):
    after, prediction = predict(WORKSHOP, "polish the bench", folder)
    assert (after, "ns-reasoner train effects" in prediction.reason) == (None, True)
    assert predict(WORKSHOP, "wipe the crumbs off the bench", folder)[0] is None


def test_ask_supposes_a_taught_action(folder, tmp_path):
    world = {
        "format": "ns-world/1",
        "entities": [
            {"id": "b", "label": "bench", "attributes": {"state": "dirty"}},
            {"id": "r", "label": "rag"},
        ],
    }
    (tmp_path / "now.json").write_text(json.dumps(world))
    (tmp_path / "site.yaml").write_text(f"/**:\n  ros__parameters:\n    effects.trained_model: {folder}\n")
    options = "--from", tmp_path / "now.json", "--config", tmp_path / "site.yaml", "--json"
    answer = json.loads(
        run("ask", "Is the bench dirty?", "--suppose", "wipe the bench with the rag", *options)
    )
    assert (answer["answer"], answer["method"]) == ("no", "learned")
    assert 0.7 < answer["confidence"] < 0.96


def test_only_actions_that_were_watched_whole_are_used(tmp_path, caplog):
    household = Household().episode(*[wipe] * 9, kick)
    household.world["observed"] = [[0, 15], [15.5, 100]]
    del household.world["actions"][0]["end"]
    with caplog.at_level(logging.WARNING):
        actions = actions_in([load_world(household.save(tmp_path / "diary.json")).snapshot()])
    assert [[pair.step.form for pair in wordings] for wordings in actions] == [
        ["wipe {thing} with {thing}", "wipe {thing}"]
    ] * 7
    assert '1 of "wipe" left out: no start or no end' in caplog.text
    assert '1 of "wipe" left out: not watched' in caplog.text
    assert '"kick" is left out: it has fewer than 6' in caplog.text


def test_a_form_that_leaves_out_where_a_thing_ends_is_never_right(tmp_path):
    def deliver(household):
        parcel, desk = household.thing("parcel"), household.thing("desk")
        household.act("deliver", parcel, to=[desk])
        household.fact(parcel, "on", desk, since=5)

    world = load_world(Household().episode(*[deliver] * 6).save(tmp_path / "diary.json"))
    pairs = actions_in([world.snapshot()])[0]
    beyond = {pair.step.form: example_of(pair, vocabulary_of(pairs)).is_beyond for pair in pairs}
    assert beyond == {"deliver {thing} to {thing}": False, "deliver {thing}": True}


def test_mistakes_are_named_before_any_training(folder, tmp_path):
    few = Household().episode(*[wipe] * 5).save(tmp_path / "few.json")
    for arguments, message in [
        ((few, few), "not 6 usable examples of any action"),
        ((folder / "diary.json", "--verb", "mop"), 'not 6 usable examples of "mop"'),
        (("--verb", "mop"), "Name a .json or .db file"),
        ((tmp_path / "run.mp4",), "ns-reasoner observe"),
    ]:
        with pytest.raises(ReasonerError, match=message):
            run("train", "effects", *arguments, "-o", tmp_path)
    with pytest.raises(ReasonerError, match="Add --force"):
        run("train", "effects", "-o", folder)


def test_a_seed_decides_the_file(monkeypatch):
    monkeypatch.setattr(fitting, "EDIT_PAIRS", 16)
    first, again, other = (fitting.pretrain(seed, lambda *_: None, Recipe(2, 2)) for seed in (1, 1, 2))
    assert first == again != other
