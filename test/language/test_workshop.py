"""Everyday wording, on a quarter of an hour in a workshop."""

from pathlib import Path

import pytest

from ns_reasoner_ros import Reasoner
from ns_reasoner_ros.world.file import load_world

WORKSHOP = load_world(Path(__file__).parent / "workshop.json")

ANSWERS = {
    "where did Raj leave the wrench": "shelf",
    "where did the drill come from": "workbench",
    "where did the drill end up": "toolbox",
    "what was the original location of the drill": "workbench",
    "who was the last one to use the drill": "Mia",
    "who last touched the toolbox": "Mia",
    "who gave Raj the wrench": "Mia",
    "Mia didn't open the door, did she": "not_understood",
    "is the drill in the same place as the toolbox": "unknown",
    "how long has Raj been gone": "88 s",
    "when was Raj last here": "812 s",
    "what is missing": "key",
    "did the key disappear": "yes",
    "is the drill gone": "no",
    "who left the door open": "Mia",
    "did Raj leave the door open": "no",
    "was the toolbox left open": "no",
    "what is the state of the toolbox": "closed",
    "who drilled without goggles": "Mia",
    "did Raj drill without wearing goggles": "no",
    "did Mia tighten the bolt without the wrench": "no",
    "did Raj leave without closing the door": "not_understood",
    "did only Mia use the drill": "no",
    "did Raj take only the drill": "yes",
    "did Mia only take the drill": "no",
    "was Mia the only one who opened the toolbox": "yes",
    "is the small wrench the only wrench": "no",
    "are there only wrenches": "no",
    "are there only two wrenches": "yes",
    "did anyone but Mia open the toolbox": "no",
    "who besides Mia used the drill": "Raj",
    "what else did Mia take besides the drill": "wrench",
    "did Mia take something else": "not_understood",
    "did everyone take the drill": "yes",
    "did everyone take a wrench": "no",
    "which wrench did no one put down": "large wrench",
    "which wrenches have not been put down": "large wrench",
    "which wrench didn't Raj hold": "large wrench",
    "who never opened the toolbox": "Raj",
    "who didn't take the drill": "nobody",
    "what size is Raj's wrench": "small",
    "what was Raj's last action": "leave",
    "did Mia take the small wrench before the other wrench": "yes",
    "did Mia take the large wrench before taking the other wrench": "no",
    "what just happened": "Mia open door",
    "who used the drill recently": "Mia",
    "what did Raj do in the last few minutes": "turn off light, leave",
    "what happened around 425 s": "Raj take drill, Raj drill panel",
    "who came in first, Raj or Mia": "Mia",
    "who opened the toolbox, Mia or Raj": "Mia",
    "what did Raj do between entering and taking the drill": "put down wrench",
    "how much time passed between Mia entering and Raj entering": "95 s",
    "how long before leaving did Raj turn off the light": "10 s",
    "how many seconds did Raj hold the drill": "80 s",
    "did Mia take the drill less than a minute after Raj put it down": "no",
    "did Mia take the drill less than 3 minutes after Raj put it down": "yes",
    "did Mia and Raj hold the drill at the same time": "no",
    "were Mia and Raj here at the same time": "yes",
    "list everything Raj picked up": "drill",
    "tell me where the drill is": "in the toolbox",
    "do you know when Raj left": "810 s",
    "do you know how many people there were": "2",
    "did you see Raj take the drill": "yes",
    "Raj took the drill, right?": "yes",
    "did the drill move": "yes",
    "did the tape move": "no",
    "did the wrench tighten the bolt": "yes",
    "who had the drill before Mia": "Raj",
    "did the person that opened the toolbox close it": "yes",
    "did Mia open and close the door": "no",
    "which tool was picked up to tighten the bolt": "wrench",
    "what was the next thing that Mia took after closing the toolbox": "wrench",
    "what was the next thing that Mia took": "not_understood",
    "of the wrenches, how many are small": "1",
    "besides the drill, is there a yellow thing": "no",
    "are the wrenches identical": "no",
    "is there an even number of wrenches": "yes",
    "are most of the wrenches small": "no",
    "how many sizes do the wrenches have": "2",
    "is the the door open or not": "yes",
    "how many more wrenches are there than drills": "1",
    "how many more drills are there than wrenches": "unknown",
    "do the wrenches outnumber the drills": "yes",
    "does the drill resemble the wrench": "not_understood",
    "are the wrenches all different sizes": "yes",
    "what size is the second largest wrench": "small",
    "what size is the larger of the two wrenches": "large",
    "does the drill look yellow": "yes",
    "did Raj touch the tightened bolt": "no",
    "how many drilled things were there": "1",
    "which tool was taken right after the drill": "wrench",
    "which tool was taken but not put down": "wrench",
    "which component was the focus of the drilling": "panel",
}

REASONS = {
    "who has the drill": "Nobody has a drill.",
    "did Mia wear goggles": "Mia never wore goggles.",
    "did anyone hold food": "Nobody held food.",
    "did the tape move": "No tape moved.",
    "is Raj here": "Raj is not there.",
    "what did the robot take": "No robot took anything.",
    "did anything happen to the tape": "Nobody did anything to a tape.",
}


@pytest.mark.parametrize(("text", "expected"), ANSWERS.items())
def test_answer(text, expected):
    answer = Reasoner(world=WORKSHOP).ask(text)
    assert (answer.answer or answer.status.value) == expected


@pytest.mark.parametrize(("text", "expected"), REASONS.items())
def test_reason(text, expected):
    assert Reasoner(world=WORKSHOP).ask(text).reason == expected
