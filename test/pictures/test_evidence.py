import pytest

from ns_reasoner_ros import Entity, Fact, FactKind, ReasonerError
from ns_reasoner_ros.world.telling import Telling

TAKEN = "did the person take the cup"


def test_a_fact_is_shown_at_its_start_and_end_with_its_person_and_thing(room):
    pictures = room.pictures(TAKEN)
    assert [(picture.caption, picture.time, room.read(picture)[0]) for picture in pictures] == [
        ("person take cup: start, at 12 s", 12, 12),
        ("person take cup: end, at 13 s", 13, 13),
    ]
    assert [room.outlined(picture) for picture in pictures] == [{"person", "cup"}] * 2
    assert not pictures.why_missing


@pytest.mark.parametrize(
    ("question", "window", "moments"),
    [
        ("did the person take the box", {}, [0, 26]),
        ("did the person take the box", {"since": 8, "until": 20}, [8, 20]),
        ("did the person take the box in the last 15 seconds", {}, [11, 26]),
        ("how many times did the person take the box", {}, [0, 26]),
    ],
)
def test_a_no_shows_the_thing_lying_still_within_the_window(room, question, window, moments):
    pictures = room.pictures(question, **window)
    assert room.shown(question, **window) == moments
    assert pictures[0].caption.startswith("box lying still")
    assert [room.outlined(picture) for picture in pictures] == [{"box"}] * 2


def test_a_thing_is_not_said_to_lie_still_while_it_was_handled(room):
    room.note(FactKind.RELATION, "person", "holding", "box", start=14, end=15)
    room.film(0.2)
    answer = room.reasoner.ask('happened(events("take", things("cup"), things("box")))')
    assert [picture.time for picture in room.reasoner.pictures(answer) if "box" in picture.caption] == [
        15,
        26.2,
    ]


def test_a_no_about_what_was_never_found_shows_the_view(room):
    (picture,) = room.pictures("is there a knife")
    assert (picture.caption, room.outlined(picture)) == ("what was in view, at 26 s", {"cup", "box"})


def test_each_fact_is_shown_by_the_camera_that_saw_it(room_with):
    room = room_with(is_empty=True)
    for name in ("person", "cup"):
        room.enter(name, "back")
    room.take("cup", 1, 2)
    room.film(4, ("front", "back"))
    pictures = room.pictures(TAKEN)
    assert [(picture.camera, *room.read(picture)[:2]) for picture in pictures] == [
        ("back", 1, "back"),
        ("back", 2, "back"),
    ]
    front = room.reasoner.picture_at(1, camera="front")
    assert (room.read(front)[1], room.outlined(front)) == ("front", set())
    with pytest.raises(ReasonerError, match="The cameras are front, back"):
        room.reasoner.picture_at(1, camera="side")


def test_a_moment_with_no_frame_near_it_has_no_picture(room_with):
    room = room_with(is_empty=True)
    for name in ("person", "cup"):
        room.enter(name)
    room.take("cup", 2, 5)
    room.film(1.2)
    room.film(3, with_frames=False)
    room.film(3)
    assert room.shown(TAKEN) == [5]
    assert room.pictures(TAKEN).why_missing.startswith("No frame of 2 s is kept")
    assert room.reasoner.picture_at(2).time == 1
    assert room.reasoner.picture_at(60) is room.reasoner.picture_at(-5) is None


def test_the_frames_of_a_bag_that_loops_are_never_taken_for_the_other_round(room):
    answer = room.reasoner.ask(TAKEN)
    room.restart("b", 0)
    room.film(14, with_updates=False)
    assert [room.read(picture) for picture in room.reasoner.pictures(answer)] == [
        (12, "front", "a"),
        (13, "front", "a"),
    ]
    room.restart("b", 0)
    room.film(14)
    assert room.read(room.reasoner.picture_at(12)) == (12, "front", "b")
    assert room.reasoner.picture_at(20) is None
    assert room.reasoner.pictures(answer) == ()


def test_what_no_camera_saw_has_no_pictures_and_says_why(room):
    told = Fact("", FactKind.ACTION, "robot", "take", "tray")
    room.memory.tell(Telling((Entity("tray", "tray"),), (told,)), room.origin + room.now)
    for question, options, why in [
        ("did the robot take the tray", {}, "was told, and not seen"),
        ("is the box open", {"suppose": "open the box"}, "supposed"),
        ("flurb the wug", {}, "no answer"),
    ]:
        pictures = room.pictures(question, **options)
        assert pictures == ()
        assert why in pictures.why_missing


@pytest.mark.parametrize("time", [float("nan"), float("inf"), "3", None])
def test_a_bad_time_or_answer_is_refused(room_with, time):
    reasoner = room_with(is_empty=True).reasoner
    with pytest.raises(ReasonerError, match="Give a number of seconds"):
        reasoner.picture_at(time)
    with pytest.raises(ReasonerError, match="what `ask` returned"):
        reasoner.pictures(time)
