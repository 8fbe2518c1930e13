import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.perception.vocabulary import load_vocabulary


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "things.yaml").write_text(text)
        return load_vocabulary(str(tmp_path / "things.yaml"))

    return load


def test_the_shipped_vocabulary_has_about_a_hundred_things():
    vocabulary = load_vocabulary()
    assert 90 <= len(vocabulary.labels) <= 120
    assert vocabulary.traits[vocabulary.labels.index("box")] == {"container", "opens"}


def test_a_plain_list_as_an_editor_saves_it(load):
    assert load("\ufefflabels:\r\n  - Torque Wrench\r\n\r\n  - person\r\n  - bin\r\n").labels == (
        "torque wrench",
        "bin",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("labels:\n  bin: {opnes: true}", "labels.bin.opnes"),
        ("label: [bin]", "labels: Field required"),
        ("labels: [person]", "Add a thing"),
        ("labels: [bin", "not valid YAML"),
    ],
)
def test_mistakes_are_named(load, text, message):
    with pytest.raises(ReasonerError, match=message):
        load(text)
