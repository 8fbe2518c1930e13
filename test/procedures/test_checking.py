"""Procedures against true worlds."""

import random

import pytest

from ns_reasoner_ros import Entity, Fact, FactKind, Procedure, ReasonerError
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.facts import LookedFor, Span, Update
from ns_reasoner_ros.world.world import World

PACKING = Procedure.parse("Open the box\nTake the cup\nPut it down on the shelf\nClose the box")
DEEDS = [
    f"{verb} {thing}"
    for verb, things in {
        "open": "box drawer",
        "close": "box drawer",
        "take": "cup book knife",
        "put down": "cup book knife",
        "turn on": "lamp",
    }.items()
    for thing in things.split()
]


def statuses(check):
    return " ".join(step.status.value + "!" * step.is_fault for step in check.steps)


def listing(deeds):
    return Procedure.parse("\n".join(f"- {' the '.join(deed.rsplit(' ', 1))}" for deed in deeds))


@pytest.mark.parametrize(
    ("deeds", "expected", "status"),
    [
        ("open box, take cup, put down cup on shelf, close box", "done done done done", "followed"),
        (
            "open box, take book, take cup, put down cup on shelf, close box",
            "done done done done",
            "followed",
        ),
        ("open box, take cup, put down cup on book, close box", "done done skipped! done", "not_followed"),
        (
            "take cup, open box, put down cup on shelf, close box",
            "out_of_order! done done done",
            "not_followed",
        ),
        ("open box, take cup", "done done next pending", "unfinished"),
        ("take cup", "skipped! done next pending", "not_followed"),
        ("take book", "next pending pending pending", "unfinished"),
        (
            "open box, close box, take cup, put down cup on shelf",
            "done done done out_of_order!",
            "not_followed",
        ),
        (
            "open box, close box, take cup, put down cup on shelf, close box",
            "done done done done",
            "followed",
        ),
        ("open box, take cup ?0.6, put down cup on shelf, close box", "done unknown done done", "unknown"),
        ("close box ?0.6, open box, take cup", "done done next unknown", "unfinished"),
        ("open box, put down cup on shelf ?0.6", "done next unknown pending", "unfinished"),
    ],
)
def test_a_list(after, deeds, expected, status):
    check = after(deeds).check(PACKING)
    assert (statuses(check), check.status.value) == (expected, status)


@pytest.mark.parametrize("seed", range(25))
def test_generated_runs_with_steps_skipped_swapped_and_repeated(after, seed):
    chance = random.Random(seed)
    steps = chance.sample(DEEDS, chance.randint(3, 8))
    procedure, others = listing(steps), [deed for deed in DEEDS if deed not in steps]

    def checked(run):
        run = list(run)
        for _ in range(chance.randint(0, 3)):
            run.insert(chance.randint(0, len(run)), chance.choice(others))
        return after(run).check(procedure)

    def faults(check):
        return {step.number - 1: step.status.value for step in check.steps if step.status.value != "done"}

    assert checked(steps).status.value == "followed"
    at, other = sorted(chance.sample(range(len(steps)), 2))
    assert faults(checked(steps[:at] + steps[at + 1 :])) == {at: "skipped"}
    assert faults(checked(steps[:other])) == {other: "next"} | dict.fromkeys(
        range(other + 1, len(steps)), "pending"
    )
    again = chance.randint(at + 1, len(steps))
    assert checked([*steps[:again], steps[at], *steps[again:]]).status.value == "followed"
    swapped = list(steps)
    swapped[at], swapped[other] = steps[other], steps[at]
    check = checked(swapped)
    assert check.status.value == "not_followed"
    assert set(faults(check).values()) == {"out_of_order"}
    assert {at, other} & set(faults(check))


def test_a_step_that_is_listed_twice_needs_doing_twice(after):
    twice = listing(["open box", "take cup", "close box", "open box", "take book", "close box"])
    assert after("open box, take cup, close box, open box, take book, close box").check(twice).confidence == 1
    assert statuses(after("open box, take cup, take book, close box").check(twice)) == (
        "done done skipped! skipped! done done"
    )


def test_an_old_good_run_does_not_pass_a_new_bad_one(after):
    good, bad = "open box, take cup, put down cup on shelf, close box", "open box, take cup, close box"
    check = after(f"{good}, {good}, {bad}").check(PACKING)
    assert (check.cycle, statuses(check)) == (3, "done done skipped! done")
    assert "Of the 2 before this run, 2 went right" in check.reason
    assert after(f"{bad}, {good}").check(PACKING).status.value == "followed"
    assert statuses(after(f"{good}, open box, take cup").check(PACKING)) == "done done next pending"
    assert after(f"{good}, {bad}").check(PACKING, until=45).status.value == "followed"


@pytest.mark.parametrize(
    ("later", "cycle", "expected"),
    [
        ("put down cup on shelf @4000, close box @4010", 2, "skipped! skipped! done done"),
        ("open box @4000", 2, "done next pending pending"),
        ("open box @50", 1, "done done done done"),
    ],
)
def test_a_step_that_is_done_again_after_a_pause_begins_a_run(after, later, cycle, expected):
    check = after(f"open box, take cup, put down cup on shelf, close box, {later}").check(PACKING)
    assert (check.cycle, statuses(check)) == (cycle, expected)


def test_a_run_goes_on_after_a_pause_but_is_not_made_of_two(after):
    begun = "open box, take cup, put down cup on shelf"
    assert statuses(after(f"{begun}, close box @4000").check(PACKING)) == "done done done done"
    again = after(f"{begun}, open box @4000, close box @4010").check(PACKING)
    assert statuses(again) == "done skipped! skipped! done"


def test_a_run_does_not_borrow_the_last_step_of_the_one_before(after):
    round_ = "take cup, open box, close box, wipe book"
    check = after(f"wipe book, {round_}, {round_}").check(listing(["wipe book", *round_.split(", ")]))
    assert (check.cycle, statuses(check)) == (2, "skipped! done done done done")


@pytest.mark.parametrize(
    ("middle", "observed", "status"),
    [
        ("Take the cup", [[0, 115], [135, 150]], "unknown"),
        ("Never take the knife", [[0, 115], [135, 150]], "unknown"),
        ("Take the cup", [[0, 5], [100, 150]], "not_followed"),
        ("Never take the knife", [[0, 5], [100, 150]], "followed"),
    ],
)
def test_a_gap_within_a_run_may_hide_a_step_and_an_earlier_one_does_not(after, middle, observed, status):
    reasoner = after("open box @110, close box @140", observed=observed)
    steps = Procedure.parse(f"Open the box\n{middle}\nClose the box")
    assert reasoner.check(steps).status.value == status
    if middle == "Take the cup":
        assert reasoner.check(steps, since=1).status.value == status


@pytest.mark.parametrize(("now", "expected"), [(10, "unknown done"), (60, "skipped! done")])
def test_live_a_step_is_skipped_only_once_late_facts_have_had_time_and_stays_so_with_no_camera(now, expected):
    world, sought = World(), LookedFor(frozenset({"person", "cup", "box"}), frozenset({"take", "open"}))
    opening = Fact("f", FactKind.ACTION, "person", "open", "box", start=8, end=9)
    entities = tuple(Entity(label, label) for label in sought.labels)
    world.apply(Update("head", "one", 10, Span(0, 10), sought, entities, (opening,)))
    check = Responder(Settings()).check(world, listing(["take cup", "open box"]), Question("", now=now))
    assert statuses(check) == expected


def test_one_thing_does_not_count_as_several(after):
    check = after("tighten screw, tighten screw").check(Procedure.parse("Tighten 2 screws"))
    assert statuses(check) == "unknown"


def test_steps_keep_the_numbers_that_were_typed(after):
    reasoner = after("open box, close box")
    reasoner.check(
        Procedure.parse("1. Open the box\n2. Never take the knife\n3. Take the cup\n4. Close the box")
    )
    assert [reasoner.ask(f"Was step {number} done?").answer for number in (1, 2, 3, 4)] == [
        "yes",
        "",
        "no",
        "yes",
    ]


RULES = Procedure.parse(
    """
title: Packing
within_sec: 100
steps:
  - Open the box
  - any_order: [Take the cup, Take the book]
  - {step: Turn on the lamp, optional: true}
  - {step: Tighten a screw, times: 2}
  - {step: Close the box, within_sec: 15}
forbidden: [Take the knife]
""",
    is_yaml=True,
)
START = "open box, take book, take cup"
SCREWS = "tighten screw, tighten screw"


@pytest.mark.parametrize(
    ("deeds", "expected", "status"),
    [
        (f"{START}, {SCREWS}, close box", "done done done skipped done done", "followed"),
        (
            f"{START}, turn on lamp, {SCREWS}, {SCREWS}, close box",
            "done done done done done done",
            "followed",
        ),
        (f"{START}, tighten screw, close box", "done done done skipped skipped! done", "not_followed"),
        (f"{START}, tighten screw", "done done done skipped next pending", "unfinished"),
        ("open box, take book", "done next done pending pending pending", "unfinished"),
        (f"{START}, {SCREWS}, close box @80", "done done done skipped done done!", "not_followed"),
        (f"{START}, {SCREWS}, open drawer @80", "done done done skipped done next!", "not_followed"),
        (f"{START}, take knife, {SCREWS}, close box", "done done done skipped done done", "not_followed"),
        (
            f"{START}, tighten screw, tighten screw @200, close box @205",
            "done done done skipped done done",
            "not_followed",
        ),
    ],
)
def test_rules(after, deeds, expected, status):
    check = after(deeds).check(RULES)
    assert (statuses(check), check.status.value) == (expected, status)
    assert check.forbidden[0].is_fault == ("knife" in deeds)


@pytest.mark.parametrize(
    ("steps", "good", "bad"),
    [
        ("Open the box and take the cup", "open box, take cup", "take cup, open box"),
        (
            "Grab the mug, then put it on the shelf.",
            "take cup, put down cup on shelf",
            "take cup, put down cup",
        ),
        ("Take the cup and the book", "take book, take cup", "take cup"),
        (
            "Take the cup and the book\nPut them down",
            "take cup, take book, put down book, put down cup",
            "take cup, take book, put down cup",
        ),
        ("Open and close the drawer", "open drawer, close drawer", "open drawer"),
        ("Tighten the screw three times", "tighten screw, tighten screw, tighten screw", "tighten screw"),
        ("open box\nclose box", "open box, close box", "close box"),
        ("Ana takes the cup", "take cup", "take book"),
        ("The person opens the box", "open box", "open drawer"),
        ("First, carefully opne the box", "open box", "open drawer"),
        ("Open the box\nTake the cup (optional)\nClose it", "open box, close box", "open box"),
        ("Open the box\nDon't take the knife", "open box", "open box, take knife"),
        ("Open the box\nClose it within 5 seconds", "open box, close box @15", "open box, close box"),
        ("Open the box exactly once", "open box", "open box, open box"),
        ("Open the box\nDo not open it again", "open box", "open box, open box"),
        ("Take the cup\nNever push the button", "take cup", "take cup, press button"),
        ("Tighten screw (x2)", "tighten screw, tighten screw", "tighten screw"),
        ("Operator opens the box (see figure 2)", "open box", "open drawer"),
        ("Using the knife, open the box", "open box with knife", "open drawer with knife"),
        ("Insert the cup into the box", "put down cup in box", "put down cup on shelf"),
        ("First, open the box\nTake the cup", "open box, take cup", "take cup"),
        ("Ana opens the box\nTake the cup", "open box, take cup", "take cup"),
        ("Never take the knife\n\n1. Take the cup", "take cup", "take knife, take cup"),
        ("Open the box\nOpen the box again", "open box, open box", "open box"),
    ],
)
def test_wording(after, steps, good, bad):
    assert after(good).check(Procedure.parse(steps)).status.value == "followed"
    assert after(bad).check(Procedure.parse(steps)).status.value in ("not_followed", "unfinished")


def test_a_condition_must_hold_until_the_next_step(after):
    steps = Procedure.parse("Take the cup\nMake sure the box is closed\nPut the cup down")
    for end, expected in ((30, "done done done"), (5, "done skipped! done"), (15, "done skipped! done")):
        assert (
            statuses(after("take cup, put down cup", states=[("box", "closed", 0, end)]).check(steps))
            == expected
        )


@pytest.mark.parametrize(
    "step", ["Florble the cup", "Think about entropy", "Take all the cups", "???", "Put it down"]
)
def test_a_step_that_cannot_be_read_is_refused_with_its_line(after, step):
    with pytest.raises(ReasonerError, match="line 3"):
        after("open box").check(Procedure.parse(f"Packing\n\n1. {step}\n2. Open the box"))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which step was skipped?", "Take the cup"),
        ("what steps did they miss", "Take the cup"),
        ("What did I forget?", "Take the cup"),
        ("What do I do now?", "Close the box"),
        ("Did they skip a step?", "yes"),
        ("Was step 1 skipped?", "no"),
        ("Is the third step done?", "yes"),
        ("What is the next step?", "Close the box"),
        ("what's next", "Close the box"),
        ("What will they do next?", "Close the box"),
        ("How many steps are left?", "1"),
        ("Which steps were out of order?", "none"),
        ("How long did step 3 take?", "2 s"),
        ("How long did step two take?", "unknown"),
        ("How long did step 9 take?", "unknown"),
        ("When was step 3 done?", "20 s"),
        ("Who did step 1?", "Ana"),
        ("Was the procedure followed?", "no"),
        ("Who opened the box?", "Ana"),
    ],
)
def test_questions_about_steps(after, question, expected):
    reasoner = after("open box, put down cup on shelf")
    reasoner.check(PACKING)
    answer = reasoner.ask(question)
    assert (answer.answer or answer.status.value) == expected, answer.reason


def test_a_doubtful_step_is_not_said_to_be_done_or_skipped(after):
    reasoner = after("open box, take cup ?0.6, put down cup on shelf")
    assert "No procedure" in reasoner.ask("Which step was skipped?").reason
    reasoner.check(PACKING)
    assert reasoner.ask("Which step was skipped?").status.value == "unknown"
    assert reasoner.ask("What is the next step?").answer == "Close the box"


def test_what_comes_next_is_estimated_from_what_followed(after):
    routine = "open box, take cup, put down cup, close box"
    answer = after(f"{routine}, {routine}, {routine}, open box").ask("What will they do next?")
    assert (answer.answer, answer.confidence, answer.method.value) == ("take cup", 0.75, "estimated")
    assert "estimate" in answer.reason
    once = after(f"{routine}, open box").ask("What is Ana going to do next?")
    assert (once.status.value, once.leaning) == ("unknown", "take cup")
    assert after("open box").ask("What will happen next?").status.value == "unknown"


def test_what_cannot_be_done_now_is_not_expected(after):
    deeds = ", ".join(["take cup, open drawer"] * 3 + ["take cup"])
    for state, expected in (("closed", "open drawer"), ("open", "")):
        answer = after(deeds, states=[("drawer", state, 65, None)]).ask("What will they do next?")
        assert (answer.answer or answer.leaning) == expected
