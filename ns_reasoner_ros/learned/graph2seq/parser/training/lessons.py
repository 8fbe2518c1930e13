"""From examples to what the networks are shown."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from random import Random

from ns_reasoner_ros.learned.graph2seq.parser.sentence import read_sentence
from ns_reasoner_ros.learned.graph2seq.parser.steps import COPIED_KINDS, steps_of
from ns_reasoner_ros.learned.graph2seq.parser.training.batches import Lesson, lesson_of
from ns_reasoner_ros.learned.graph2seq.parser.training.examples import Example, generated
from ns_reasoner_ros.learned.graph2seq.parser.training.wordings import Wordings
from ns_reasoner_ros.learned.training.fitting import Progress

_RAREST_CONSTANT = 1 / 2500


def lessons_of(examples: Iterable[Example], frames: set[str]) -> Iterable[Lesson]:
    in_order = sorted(frames)
    for example in examples:
        yield lesson_of(
            read_sentence(example.question, example.lexicon, in_order, frames), steps_of(example.program)
        )


def generated_lessons(wordings: Wordings, count: int, seed: int, progress: Progress) -> list[Lesson]:
    """Without the held-out wordings, or the few whose noise hid a word that their program needs."""
    lessons = []
    examples = islice(generated(wordings, Random(seed), held_out=False), count)
    for lesson in lessons_of(examples, wordings.framing_words()):
        lessons.append(lesson)
        progress("Writing questions", len(lessons), count)
    uses = Counter(token for it in lessons for token in it.constants if token.split()[0] in COPIED_KINDS)
    rare = {token for token, times in uses.items() if times < max(3, _RAREST_CONSTANT * count)}
    return [it for it in lessons if it.words and rare.isdisjoint(it.constants)]
