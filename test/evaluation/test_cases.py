import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cases import Recording, load_cases
from ns_reasoner_ros.evaluation.scoring import same_answer, wilson_interval

FIRST = '{"id": "a", "source": "w.json", "question": "q"}'


def test_reads_a_file_saved_on_windows_with_numbers_and_booleans(tmp_path, caplog):
    lines = [
        '{"id": 7, "source": "w.json", "question": "café?", "answer": 3.0, "choices": [3, 10], "note": ""}',
        " ",
        '{"id": true, "source": "w.json", "question": "q", "answer": false, "window": [null, 4]}',
    ]
    (tmp_path / "c.jsonl").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    first, second = load_cases(tmp_path / "c.jsonl")
    assert (first.id, first.question, first.answer, first.choices) == (7, "café?", "3", ("3", "10"))
    assert (second.id, second.answer, second.to_question().until) == (True, "no", 4)
    assert "note" in caplog.text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": "b", "source": "w.json"}', "line 3: question: Field required"),
        ('{"id": "b", "source": "w.json", "question": "q", "window": [5, 1]}', "line 3: window: it ends"),
        ('{"id": "b", "source": "w.json", "question": "q", "parts": ["z"]}', 'line 3: parts: .* id "z"'),
        (FIRST, 'line 3: id: "a" is already used on line 1'),
        ("{'id': 1}", "line 3 is not JSON"),
        ("[]", "line 3 is not a JSON object"),
    ],
)
def test_a_mistake_is_named_by_line_and_field(tmp_path, line, message):
    (tmp_path / "c.jsonl").write_text(f"{FIRST}\n\n{line}\n")
    with pytest.raises(ReasonerError, match=message):
        load_cases(tmp_path / "c.jsonl")


def test_the_true_world_lies_beside_the_recording(tmp_path):
    (tmp_path / "run.1").mkdir()
    for source in ("run.1", "run.1/metadata.yaml", "run.1.mcap"):
        assert Recording(tmp_path / source).truth_path == tmp_path / "run.1.truth.json"


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Took the Book.", "took book", True),
        ("a box, the red cup", "red cup,box", True),
        ("rat-infested", "rat infested", True),
        ("café", "cafe\u0301", True),
        ("red cup", "cup red", False),
        ("-3", "3", False),
        ("1.5", "15", False),
        ("a", "the", False),
    ],
)
def test_what_counts_as_the_same_answer(first, second, same):
    assert same_answer(first, second) is same


@pytest.mark.parametrize(("hits", "total"), [(0, 10), (8, 10), (44, 44), (500, 3812)])
def test_intervals_agree_with_scipy(hits, total):
    from scipy.stats import binomtest

    reference = binomtest(hits, total).proportion_ci(method="wilson")
    assert wilson_interval(hits, total) == pytest.approx((reference.low, reference.high), abs=1e-4)
