import json
import random
import re
from collections import defaultdict

from hypothesis import given, settings
from hypothesis import strategies as st

from ns_reasoner_ros.language.chart import GRAMMAR
from ns_reasoner_ros.language.phrases import Phrases, general_phrases, phrases_of
from ns_reasoner_ros.language.wordings import Wordings
from ns_reasoner_ros.reasoning.answer import Status

GUESSED = {
    "Id": ["#robot"],
    "NewNoun": ["widget", "gadgets"],
    "NewAdjective": ["hexagonal"],
    "Unchecked": ["electrical"],
    "Compound": ["conveyor belt"],
    "Count": ["2", "0.5", "thirteen"],
    "Ordinal": ["first", "second", "last"],
    "$new": ["new"],
    "ShortLabel": ["cup"],
    "$comma": [","],
}


def phrases_by_category(world):
    """The world's own words where it has any, so that most questions are about something."""
    found = defaultdict(list)
    for lexicon in (phrases_of(world.snapshot()), general_phrases()):
        taken = set(found)
        for entry in (entry for entries in lexicon.by_opening.values() for entry in entries):
            if entry.category not in taken:
                found[entry.category].append(" ".join(entry.words))
    verbs = {
        "BaseWord": ["take", "open", "hold", "use", "do", "walk", "sit on", "put"],
        "PastWord": ["taken", "opened", "held", "used", "put down"],
        "IngWord": ["taking", "opening", "holding", "using", "sitting"],
    }
    return {name: sorted(phrases) for name, phrases in (found | verbs | GUESSED).items()}


def sentences(world, count):
    """Each rule of `Question` in turn, filled in at random. Deep down, the shortest rules are favoured."""
    grammar, phrases, generator = GRAMMAR.patterns(), phrases_by_category(world), random.Random(0)

    def spell(item, depth):
        if item not in grammar:
            return item if item[0].islower() else generator.choice(phrases[item])
        options = [generator.choice(grammar[item]) for _ in range(1 + depth)]
        pattern = min(options, key=lambda items: sum(each in grammar for each in items))
        return " ".join(spell(each, depth + 1) for each in pattern)

    for number in range(count):
        yield " ".join(spell(item, 0) for item in grammar["Question"][number % len(grammar["Question"])])


def assert_well_formed(answer):
    assert answer.reason.endswith(".")
    assert "\n" not in answer.reason
    assert bool(answer.answer) == (answer.status is Status.ANSWERED)
    assert (answer.cause is None) == (answer.status in (Status.ANSWERED, Status.AMBIGUOUS))
    assert 0 <= answer.confidence <= 1
    json.dumps(answer.to_dict(), allow_nan=False)


def test_every_category_in_a_rule_has_words(kitchen):
    general = [rules for symbol, rules in GRAMMAR.patterns().items() if not symbol.startswith("Route")]
    used = {item for rules in general for items in rules for item in items if not item[0].islower()}
    of_steps = {
        entry.category for entries in Wordings((), Phrases()).phrases.by_opening.values() for entry in entries
    }
    unknown = used - set(GRAMMAR) - set(phrases_by_category(kitchen)) - of_steps - {"$comma", "$stop", "$end"}
    assert {item for item in unknown if not item.startswith(("Word", "Taught"))} == set()


def test_whatever_the_grammar_allows_becomes_a_sound_program_or_is_refused(kitchen, ask):
    answered = 0
    for text in sentences(kitchen, 1500):
        answer = ask(text)
        assert_well_formed(answer)
        assert "There is no operation" not in answer.reason, text
        assert not re.search(r"\w+ needs .+ as \w+", answer.reason), text
        answered += answer.status is Status.ANSWERED
    assert answered > 300


WORDS = 'did the person take cup box before after not or and what who how many it is first red ( ) " , 3 ?'


@settings(derandomize=True, deadline=None, max_examples=250)
@given(
    st.text(max_size=60) | st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join),
    st.sampled_from(["", "count(", "did the person ", "what "]),
    st.lists(st.text(max_size=12), max_size=2),
)
def test_no_text_raises(ask, text, opening, choices):
    assert_well_formed(ask(opening + text, choices=tuple(choices)))
    assert_well_formed(ask("What did Ana take?", choices=(text, *choices)))
