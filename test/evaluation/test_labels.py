from pathlib import Path

import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.deeds import deeds_of
from ns_reasoner_ros.evaluation.labels import load_labels

HEADING = "start,end,action,object\n"


def read(text, duration_sec=2000):
    Path("labels.csv").write_bytes(text.encode())
    deeds = deeds_of(load_labels(Path("labels.csv"), duration_sec).snapshot())
    return [(deed.start, deed.end, deed.verb, deed.noun) for deed in deeds]


@pytest.mark.parametrize(
    "text",
    [
        HEADING + "1.5,3,take,cup\n62.25,1200,sit down,\n",
        "\ufeffstart;end;action;object\r\n1,5;3;take;cup\r\n62,25;1.200;sit down;\r\n;;;\r\n",
        'sep=,\rRun 7,,,\r\r"Start (s)", End time ,Verb,Item,Notes\r1.5 s,3,Took,The Cup,"a\nb"\r'
        '62.25,"1,200",sits down,n/a,\r',
        "object\taction\tstart\tend\n-\tsit_down\t1:02.25\t00:20:00\ncup\ttaking\t0:01,5\t0:03\n",
    ],
)
def test_reads_what_spreadsheets_save(text):
    assert read(text) == [(1.5, 3, "take", "cup"), (62.25, 1200, "sit down", None)]


def test_an_accent_is_one_letter_however_it_was_typed():
    assert {deed[3] for deed in read(HEADING + "1,2,take,café\n3,4,take,cafe\u0301\n")} == {"café"}


def test_the_length_of_the_recording_settles_a_comma():
    text = 'start,end,action\n1,"1,250",walk\n'
    assert read(text, duration_sec=60) == [(1, 1.25, "walk", None)]
    with pytest.raises(ReasonerError, match=r'line 2: the end "1,250" may be 1\.25 or 1250 seconds'):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("start (ms),end (ms),action\n1,2,walk\n", "no heading row"),
        ("start,begin,end,action\n1,1,2,walk\n", '"start" and "begin" both give the start'),
        (HEADING, "no actions"),
        (HEADING + "1,5,3,25,take,cup\n", "line 2: it has more cells"),
        (HEADING + "1,,take,cup\n", 'line 2: the end "" is not a time'),
        (HEADING + "\n5,3,take,cup\n", "line 3: the end .* is before the start"),
        (HEADING + "01:05:00,01:07:00,take,cup\n", r"line 2: .*\(3900 s\) is past the recording's end"),
        (HEADING + "1,2,take the cup,\n", "line 2: .* seems to hold its object"),
        (HEADING + "1,2,,cup\n", "line 2: .* is not a verb"),
        (HEADING + "1,2,take,cup\n1,2,take,cup\n", "line 3: it repeats line 2"),
    ],
)
def test_refuses_what_it_would_have_to_guess(text, message):
    with pytest.raises(ReasonerError, match=message):
        read(text)
