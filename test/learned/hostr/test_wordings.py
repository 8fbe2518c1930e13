"""Which wordings count as a taught question, and the file that lists them."""

import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.learned.hostr.wordings import FILE_NAME, Wordings, read_wordings, wordings_text

SEATED = "Was the part seated properly?"
TAKEN = "Did someone pick up the mug before the alarm?"
TAUGHT = Wordings({SEATED: ["Did it click in?"], TAKEN: []})


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("was the part seated properly", SEATED),
        ("  WAS THE PART PROPERLY SEATED ?", SEATED),
        ("Has the part been seated correctly?", SEATED),
        ("Can you tell me whether the part was seated properly, please?", SEATED),
        ("did it click in", SEATED),
        ("Has anybody picked up a cup before the alarm?", TAKEN),
        ("Did anyone take the cup before the alarm?", TAKEN),
    ],
)
def test_a_close_rewording_is_the_same_question(text, question):
    assert TAUGHT.find(text) == question


@pytest.mark.parametrize(
    "text",
    [
        "Was the part sealed properly?",
        "Was the part seated improperly?",
        "Wasn't the part seated properly?",
        "Was the part seated?",
        "Is the part seated properly?",
        "Were the parts seated properly?",
        "Did the part seat properly?",
        "Why was the part seated properly?",
        "Was the part seated properly yesterday?",
        "Did someone pick up the mug after the alarm?",
        "Did someone pick up the alarm before the mug?",
        "",
    ],
)
def test_another_question_is_not(text):
    assert TAUGHT.find(text) is None


def test_the_file_keeps_wordings_over_a_new_training_and_however_it_is_saved(tmp_path):
    text = wordings_text([SEATED.lower(), "yes: or no?"], TAUGHT)
    (tmp_path / FILE_NAME).write_bytes(("\n" + text).replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_wordings(tmp_path).others == {SEATED.lower(): ("Did it click in?",), "yes: or no?": ()}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("format: ns-questions/2\nquestions: {}", "ns-questions/1"),
        ("format: ns-questions/1\nquestions: {Was it wet: [Was it dry], Was it dry: []}", "stands for both"),
        (None, "Set estimates.trained_model"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, message):
    if content:
        (tmp_path / FILE_NAME).write_text(content)
    with pytest.raises(ReasonerError, match=message):
        read_wordings(tmp_path)
