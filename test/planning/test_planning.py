import json
import random
import re
from functools import reduce
from itertools import permutations

import pytest
from unified_planning.io import PDDLReader

from ns_reasoner_ros.effects.predictor import Predictor
from ns_reasoner_ros.effects.results import Action, RefusalError, Verdict
from ns_reasoner_ros.effects.settings import EffectSettings
from ns_reasoner_ros.effects.state import Atom
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.effects import time_effects
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Cause, Question
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.executor import window_for
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.facts import Entity
from ns_reasoner_ros.world.file import world_to_json
from ns_reasoner_ros.world.world import World


def reasoner_of(labels, facts="", **effects):
    """`labels` is ids by label, or just labels; `facts` is like "cup on table, box closed"."""
    labels = labels if isinstance(labels, dict) else {label: label for label in labels.split()}
    atoms = [Atom(*fact.split()) for fact in facts.split(",") if fact]
    world = World.of(
        [Entity(key, label) for key, label in labels.items()], [atom.as_fact() for atom in atoms]
    )
    return Reasoner(Settings(effects=EffectSettings(**effects)), world=world)


def verbs(plan):
    assert plan.status is Verdict.OK, plan.reason
    return [step.verb for step in plan.steps]


def random_case(seed):
    chance = random.Random(seed)
    order = ["cabinet", *chance.sample(["box", "bowl", "ball"], 3)]
    facts = [
        f"{container} {chance.choice(['open', 'closed'])}"
        for container in ("cabinet", "box")
        if chance.random() < 0.9
    ]
    for place, thing in enumerate(order[1:], 1):
        base = chance.choice([earlier for earlier in order[:place] if earlier != "ball"])
        facts.append(f"{thing} {chance.choice(['on', 'in', 'in'])} {base}")
    wishes = [
        Atom(a, link, b)
        for a, b in permutations(order, 2)
        for link in ("on", "in")
        if a != "cabinet" and b != "ball"
    ]
    goal = [
        *chance.sample(wishes, chance.choice([1, 1, 2])),
        Atom(chance.choice(["cabinet", "box"]), chance.choice(["open", "closed"])),
    ]
    reasoner = reasoner_of(" ".join(order), ",".join(facts), hands=seed % 2, max_steps=10)
    return reasoner, goal, sum(fact.endswith(("open", "closed")) for fact in facts) == 2


def fewest_steps(reasoner, goal, limit):
    """By trying every step in the simulator, breadth first."""
    settings = reasoner.settings
    snapshot = reasoner.world.snapshot()
    window = window_for(snapshot, Question(""), settings.answers)
    simulator = Predictor(snapshot, window, Budget(600), settings.effects).simulator
    things = [entity.id for entity in reasoner.world.snapshot().entities()]
    actions = [
        Action(verb, entities)
        for verb in ("take", "put on", "put in", "open", "close", "put down")
        for entities in permutations(things, len(simulator.library.actions[verb].participants))
    ]
    level, seen = [simulator.begin()], set()
    for length in range(limit + 1):
        if any(all(atom in rollout.state.facts for atom in goal) for rollout in level):
            return length
        earlier, level = level * (length < limit), []
        for rollout in earlier:
            for action in actions:
                try:
                    after = simulator.step(rollout, action)
                except RefusalError:
                    continue
                if (key := frozenset(after.state.facts)) not in seen:
                    seen.add(key)
                    level.append(after)
    return None


@pytest.mark.parametrize("seed", range(6))
def test_every_plan_reaches_its_goal_by_the_fewest_steps_and_leaves_the_world_alone(seed):
    reasoner, goal, all_known = random_case(seed)
    snapshot, content = reasoner.world.snapshot(), world_to_json(reasoner.world)
    wishes = [f"the {a} is {word} the {b}" if b else f"the {a} is {word}" for a, word, b in goal]
    plan = reasoner.plan(" and ".join(wishes), timeout_sec=600)
    assert plan.status in (Verdict.OK, Verdict.IMPOSSIBLE), plan.reason
    if plan.steps:
        assert {atom.as_fact().id for atom in goal} <= {
            fact.id for fact in reasoner.predict(plan.steps).state.facts
        }
        for joint in (" ", " Then ", "\n"):
            steps = joint.join(step.text for step in plan.steps)
            for wish in wishes:
                assert reasoner.ask("is " + wish.replace(" is ", " "), suppose=steps).answer == "yes"
    if all_known and (plan.steps or plan.status is Verdict.IMPOSSIBLE):
        assert fewest_steps(reasoner, goal, len(plan.steps) - 1 if plan.steps else 4) is None
    assert reasoner.world.snapshot() is snapshot
    assert world_to_json(reasoner.world) == content


@pytest.mark.parametrize(
    ("goal", "reason"),
    [
        ("the table is in the box", "the table is not something that can be carried"),
        ("the book is in the table", "the table is not a container"),
        (
            "the box is open and the box is closed",
            "cannot be both that the box is open and that the box is closed",
        ),
        ("the book is on the table and in the box", "cannot be both"),
        ("the red cup is green", "no action brings that about"),
        ("the knife is in the box", "There is no knife"),
    ],
)
def test_it_says_why_there_is_no_plan(home, goal, reason):
    plan = home.plan(goal)
    assert (plan.status, plan.steps) == (Verdict.IMPOSSIBLE, ())
    assert reason in plan.reason


def test_a_lock_that_nothing_opens_is_named():
    plan = reasoner_of("safe key", "key in safe, safe closed, safe locked").plan("I have the key")
    assert "the safe is locked, and no action changes that" in plan.reason


def test_the_time_limit_stops_the_search(home):
    assert home.plan("all the cups are in the box", timeout_sec=1e-4).cause is Cause.TIMED_OUT


def test_a_goal_about_too_many_things_is_refused():
    reasoner = reasoner_of({"box": "box", **{f"c{number}": "cup" for number in range(40)}})
    assert "can have 30 things" in reasoner.plan("all the cups are in the box").reason


def test_things_that_look_alike_are_named_by_id():
    reasoner = reasoner_of({"a": "cup", "b (2)": "cup", "tray": "tray"})
    plan = reasoner.plan("both cups are on the tray")
    assert "The robot takes the cup #b (2)." in [step.text for step in plan.steps]
    steps = " ".join(step.text for step in plan.steps)
    assert reasoner.ask("How many cups are on the tray?", suppose=steps).answer == "2"


def test_another_actor_can_be_named(home):
    assert {step.actor for step in home.plan("the book is on the shelf", actor="Ana").steps} == {"ana"}


def test_the_robot_goes_from_room_to_room():
    facts = "robot in hall, table in kitchen, desk in office, cup on table"
    reasoner = reasoner_of("robot hall kitchen office table desk cup", facts)
    assert reasoner.predict("take the cup").reason == "The robot is not in the kitchen."
    plan = reasoner.plan("the cup is on the desk")
    assert verbs(plan) == ["go to", "take", "go to", "put on"]
    steps = " ".join(step.text for step in plan.steps)
    assert reasoner.ask("Is the cup in the office?", suppose=steps).answer == "yes"
    assert reasoner.ask("Is the cup in the office?", suppose="bring the cup to the desk").answer == "yes"
    assert verbs(reasoner.plan("go to the kitchen")) == ["go to"]


def test_one_hand_must_be_freed():
    reasoner = reasoner_of("robot cup book table", "robot holding book", hands=1)
    assert reasoner.predict("take the cup").reason == "The robot has no free hand."
    assert verbs(reasoner.plan("the cup is on the table")) == ["put down", "take", "put on"]


def test_a_lid_that_was_never_seen_is_assumed_and_then_closed():
    plan = reasoner_of("cup box").plan("the cup is in the box and the box is closed")
    assert verbs(plan) == ["take", "put in", "close"]
    assert [assumption.condition.text for assumption in plan.assumptions] == ["the box is open"]


OWN_ACTIONS = """
actions:
  unlock:
    say: ["unlock {lock} with {key}"]
    needs: [key is a key, actor is holding key, lock is locked]
    effects: [lock is not locked]
  wash:
    say: ["(wash|rinse) {thing} in {sink}"]
    needs: [sink is a sink, thing is in sink]
    effects: [thing is clean]
  dye:
    say: ["dye {thing}"]
    needs: [thing is clean]
    effects: [the color of thing is indigo]
  eat:
    say: ["eat {food}"]
    needs: [food is edible, actor is holding food]
    effects: [food is gone]
  give:
traits:
  edible: {has: food, closed_list: true}
opposites: {clean: dirty}
"""


def test_a_site_adds_its_own_actions(tmp_path):
    (path := tmp_path / "actions.yaml").write_text(OWN_ACTIONS)
    facts = "sock in safe, safe closed, safe locked, sock dirty"
    reasoner = reasoner_of("safe key sock sink book apple", facts, actions_file=str(path))
    plan = reasoner.plan("the sock is indigo")
    assert verbs(plan) == ["take", "unlock", "open", "take", "put in", "wash", "dye"]
    assert (
        reasoner.ask("Is the sock dirty?", suppose=" ".join(step.text for step in plan.steps)).answer == "no"
    )
    assert reasoner.predict("unlock the safe with the book").reason == "The book is not a key."
    assert verbs(reasoner.plan("the apple is gone")) == ["take", "eat"]
    assert reasoner.ask("Is there an apple?", suppose="eat the apple").answer == "no"
    assert reasoner.predict([Action("give", ("key", "sink"))]).status is Verdict.NOT_UNDERSTOOD


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('{say: ["wipe {thing"], effects: [thing is clean]}', "one lower-case word in braces"),
        ('{say: ["(wipe {thing}"], effects: [thing is clean]}', 'lacks a ")"'),
        ('{say: ["wipe {thing}"], effects: [table is clean]}', "it can speak of actor, thing"),
        ('{say: ["wipe {thing}"], effects: [thing is in bin]}', "must end with one of actor, thing"),
        ('{say: ["wipe {thing}", "wipe"], effects: [thing is clean]}', "the same participants"),
        ('{say: ["wipe {thing}"], effects: [actor can reach thing]}', "can only be a need"),
        ('{say: ["wipe {thing}"], efects: [thing is clean]}', "effects: Field required"),
    ],
)
def test_a_mistake_in_an_action_file_is_named(tmp_path, entry, message):
    (path := tmp_path / "actions.yaml").write_text(f"actions:\n  wipe: {entry}")
    with pytest.raises(ReasonerError, match=re.escape(message)):
        reasoner_of("cup", actions_file=str(path)).predict("wipe the cup")


def test_a_planner_that_is_not_installed_is_named():
    with pytest.raises(ReasonerError, match='"oracle" is not installed'):
        reasoner_of("cup", planner="oracle").plan("I have the cup")


def test_a_parser_reads_the_pddl_whatever_the_ids_say():
    world = World.of([Entity("c) (:goal (and)) ;\n", "cup"), Entity("and", "box")])
    plan = Reasoner(world=world).plan("the cup is in the box", pddl=True)
    problem = PDDLReader().parse_problem_string(plan.domain, plan.problem)
    assert [thing.name for thing in problem.all_objects] == ["robot", "c_goal_and", "and_2", "anywhere"]
    assert not re.search(r"\((forall|exists|when|or) |;", plan.domain + plan.problem)
    assert not problem.kind.has_negative_conditions()
    assert json.loads(json.dumps(plan.to_dict()))["status"] == "ok"


@pytest.mark.parametrize(
    "word", ["Domain", "problem", "duration", "increase", "assign", "within", "whenever"]
)
def test_no_name_in_the_pddl_is_a_word_that_popf_reserves(word):
    plan = reasoner_of({word: "cup", "box": "box"}).plan("the cup is in the box", pddl=True)
    objects = PDDLReader().parse_problem_string(plan.domain, plan.problem).all_objects
    assert [thing.name for thing in objects] == ["robot", f"{word.lower()}_2", "box", "anywhere"]


def test_the_pddl_allows_the_right_steps_and_no_others():
    reasoner = reasoner_of("robot box cup table", "box on table, cup in box, box closed", hands=1)
    plan = reasoner.plan("the cup is on the table and the box is closed", pddl=True, timeout_sec=600)
    problem = PDDLReader().parse_problem_string(plan.domain, plan.problem)
    start = {(atom.fluent().name, *map(str, atom.args)) for atom in problem.explicit_initial_values}

    def atom(node, names):
        return (node.fluent().name, *(names.get(str(argument)) for argument in node.args))

    def after(facts, step):
        """Under the first values for the further parameters that meet the conditions."""
        action = problem.action(step.verb.replace(" ", "_"))
        bindings = [
            dict(
                zip(
                    (parameter.name for parameter in action.parameters),
                    (step.actor, *step.entities),
                    strict=False,
                )
            )
        ]
        for need in (
            part
            for conditions in action.conditions.values()
            for condition in conditions
            for part in (condition.args if condition.is_and() else [condition])
        ):
            terms = [str(argument) for argument in need.args]
            fitting = [
                dict(zip(terms, fact[1:], strict=True)) for fact in facts if fact[0] == need.fluent().name
            ]
            bindings = [new | old for old in bindings for new in fitting if new | old == old | new]
        for effect in (timed for effects in action.effects.values() for timed in effects) if bindings else ():
            changed = {atom(effect.fluent, bindings[0])}
            facts = facts | changed if effect.value.is_true() else facts - changed
        return facts if bindings else None

    assert after(start, Action("take", ("cup",), "robot")) is None
    end = reduce(after, plan.steps, start)
    assert {(atom.fluent().name, *map(str, atom.args)) for atom in problem.goals[0].args} <= end


def test_the_benchmark_runs():
    assert time_effects(repeats=3, plans=1).plan_ms > 0
