"""A learned reading stands only if it accounts for every word. Otherwise it may be an easier question's."""

from collections.abc import Set
from functools import cache

from ns_reasoner_ros.language.chart import Tags
from ns_reasoner_ros.language.phrases import Noun
from ns_reasoner_ros.learned.graph2seq.parser.sentence import SPANS, Sentence
from ns_reasoner_ros.reasoning.inflection import base_form
from ns_reasoner_ros.reasoning.program import Program
from ns_reasoner_ros.reasoning.words import THING, WordList, main_word
from ns_reasoner_ros.schema import CONFIG_DIR, Schema, read_yaml, validate
from ns_reasoner_ros.world.facts import PERSON

_REACH = 2


class _Demand(Schema):
    words: WordList
    shown_by: WordList = ()
    beside: WordList = ()


class _Demands(Schema):
    demands: list[_Demand]


@cache
def _demands() -> dict[str, _Demand]:
    path = CONFIG_DIR / "parser_checks.yaml"
    return {
        word: demand for demand in validate(_Demands, read_yaml(path), path).demands for word in demand.words
    }


def unplaced_word(sentence: Sentence, program: Program, copied: Set[int], framing: Set[str]) -> str | None:
    """The first word that is neither copied nor part of a known way of asking, or that left no trace."""
    shown = {
        str(part)
        for step in program.walk()
        for part in (step.op, *step.args)
        if not isinstance(part, Program)
    }
    verbs = {base_form(word) for text in shown for word in text.split()}
    for place, word in enumerate(sentence.words):
        if place in copied:
            if _is_only_a_verb(sentence.tags[place]) and base_form(word) not in verbs:
                return word  # It went into a step that the program does not use.
            continue
        around = sentence.words[max(0, place - _REACH) : place + _REACH + 1]
        if (
            (demand := _demands().get(word))
            and shown.isdisjoint(demand.shown_by)
            and set(around).isdisjoint(demand.beside)
        ):
            return word
        is_content = word not in framing or _is_the_worlds(sentence.tags[place])
        if is_content and not _is_said_twice(sentence, place, copied):
            return word
    return None


def _is_only_a_verb(tags: Tags) -> bool:
    is_verb = any(tags.get(form) for form in ("BaseWord", "PastWord", "IngWord"))
    return is_verb and not any(tags.get(other) for other in ("Noun", "Value", "Key", "State", "Relation"))


def _is_the_worlds(tags: Tags) -> bool:
    """ "In this frame" is a manner of speaking, unless the world has a frame."""
    own = [
        match.content
        for name in ("Noun", "Value", "Name")
        for match in tags.get(name, {}).values()
        if match.cost < 0
    ]
    return any(
        not isinstance(meaning, Noun) or main_word("nouns", meaning.word) not in (PERSON, THING)
        for meaning in own
    )


def _is_said_twice(sentence: Sentence, place: int, copied: Set[int]) -> bool:
    """A noun or a key may be repeated. A second "red" describes something else."""
    is_repeatable = any(SPANS * place in sentence.copies[kind] for kind in ("noun", "key"))
    return is_repeatable and any(sentence.words[other] == sentence.words[place] for other in copied)
