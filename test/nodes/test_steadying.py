import pytest
from ns_reasoner_interfaces import msg

from ns_reasoner_ros.nodes.question_service.steadying import Steadier

ANSWERS = {
    "y": msg.Answer(status=msg.Answer.ANSWERED, text="yes", has_truth=True, truth=True),
    "n": msg.Answer(status=msg.Answer.ANSWERED, text="no", has_truth=True),
    "?": msg.Answer(status=msg.Answer.UNKNOWN, cause=msg.Answer.CAUSE_LOW_CONFIDENCE),
    "x": msg.Answer(status=msg.Answer.UNKNOWN, cause=msg.Answer.CAUSE_NOT_WATCHING),
    **{
        digit: msg.Answer(status=msg.Answer.ANSWERED, text=digit, has_number=True, number=float(digit))
        for digit in "123"
    },
}


@pytest.mark.parametrize(
    ("asked", "published"),
    [
        ("nnyynnyynnyy", "n.y........."),
        ("nn??nn??nn??", "n.?........."),
        ("yyxyxyxyxyxy", "y.x........."),
        ("nynnnnnnynnn", "ny....n.y..."),
        ("121212121233", "12........3."),
    ],
)
def test_news_goes_out_at_once_and_a_flicker_does_not(asked, published):
    steadier = Steadier()
    heard = (key if steadier.admits(ANSWERS[key], step / 2) else "." for step, key in enumerate(asked))
    assert "".join(heard) == published
