"""Selecting and comparing things by what they are like."""

from collections import Counter

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import Phrase, none_of, phrase_of
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import Doubt, NoAnswerError, Things, Truth, Word, Words, made_total
from ns_reasoner_ros.reasoning.words import APPEARANCE, main_word, word_meanings
from ns_reasoner_ros.world.entity_table import NAME, spell


def _unsought(context: Context, key: str) -> Doubt | None:
    key = main_word("attributes", key.partition(" and ")[0])
    entry = word_meanings().attributes.get(key)
    if key == NAME or (entry and entry.or_label):
        return None
    return context.window.unsought(
        key,
        lambda sought: any(main_word("attributes", name) == key for name in sought.attributes),
        "ask without it",
    )


def values_of(context: Context, things: Things, key: str) -> dict[int, str]:
    """The value for each likely thing that has one. A key such as "size and color" gives both at once."""
    first, conjunction, rest = key.partition(" and ")
    if conjunction:
        own, others = values_of(context, things, first), values_of(context, things, rest)
        return {number: f"{value} {others[number]}" for number, value in own.items() if number in others}
    main = main_word("attributes", plain(key))
    entry = word_meanings().attributes.get(main)
    values = {}
    for number in things.likely():
        entity = context.entity(number)
        value = entity.name if main == NAME else entity.attributes.get(main)
        if value is None and main == APPEARANCE:
            value = " ".join(
                [*(spell(trait) for _, trait in sorted(entity.attributes.items())), entity.label]
            )
        elif value is None:
            spellings = (name for name in entity.attributes if main_word("attributes", plain(name)) == main)
            value = next(
                map(entity.attributes.get, spellings), entity.label if entry and entry.or_label else None
            )
        if value is not None:
            values[number] = spell(value)
    return values


def _known_values(context: Context, things: Things, key: str) -> dict[int, str]:
    things.require(things.likely(), none_of(things))
    values = values_of(context, things, key)
    if not values:
        unsought = _unsought(context, key)
        reason = f"no {key} is recorded for {phrase_of(things, 'the')}"
        raise NoAnswerError(unsought.reason if unsought else reason, Cause.NOT_LOOKED_FOR)
    return values


def _words(things: Things, values: dict[int, str]) -> Words:
    p: dict[str, float] = {}
    for number, value in values.items():
        p[value] = max(p.get(value, 0.0), float(things.p[number]))
    about = things.only(list(values))
    return Words(tuple(Word(*item) for item in p.items()), about, support=about.evidence())


def _having(style: str, things: Phrase, key: str, value: str) -> str:
    if value == "yes" or key in word_meanings().attributes:
        return f"{key if value == 'yes' else value} {things:*}"
    return f"{things:*} with {key} {value}"


@operation(_having)
def having(context: Context, things: Things, key: str, value: str) -> Things:
    """Those whose attribute `key` has this value."""
    found = things.capped(context.members(context.glossary.values(key, value)))
    if context.loose and not found.best and (entry := word_meanings().attributes.get(key)):
        akin = [term for near in entry.loosely.get(value, ()) for term in context.glossary.values(key, near)]
        found = things.capped(context.members(akin))
    return found.but(doubt=_unsought(context, key) if things.best else None)


@operation("the {1} of {0:the}")
def attribute(context: Context, things: Things, key: str) -> Words:
    """Their values of an attribute, each once. "type" is the label, and "appearance" the whole look."""
    return _words(things, _known_values(context, things, key))


@operation("{0:*} of the same {1} as {2:a}")
def same(context: Context, things: Things, key: str, others: Things) -> Things:
    """Those that share their value with one of `others`, other than themselves."""
    theirs = values_of(context, others, key)
    counts = Counter(theirs.values())
    kept = [
        number
        for number, value in values_of(context, things, key).items()
        if counts[value] > (number in theirs)
    ]
    found = things.only(kept).capped(others.best)
    return found.but(doubt=_unsought(context, key))


@operation("{0:*} of another {1} than {2:a}")
def different(context: Context, things: Things, key: str, others: Things) -> Things:
    """Those that share their value with none of `others`, other than themselves."""
    alike = same(context, things, key, others)
    return things.weighted(np.where(alike.p > 0, 0, things.p)).but(
        doubt=made_total(alike.doubt or others.doubt)
    )


def _with_share(context: Context, things: Things, key: str, choose: int | None, most: bool = True) -> Words:
    values = _known_values(context, things, key)
    counts = Counter(values.values())
    wanted = (max if most else min)(counts.values()) if choose is None else choose
    found = _words(things, {number: value for number, value in values.items() if counts[value] == wanted})
    note = ", ".join(f"{count} {value}" for value, count in counts.most_common(8))
    if choose is None and len(found.items) > 1:
        raise NoAnswerError.ambiguous(f"it is a tie, with {note}")
    return found.but(note=f"there are {note}", doubt=made_total(things.doubt))


@operation("the most common {1} of the {0:s}")
def most_common(context: Context, things: Things, key: str) -> Words:
    """The value that most of them have."""
    return _with_share(context, things, key, None)


@operation("the least common {1} of the {0:s}")
def least_common(context: Context, things: Things, key: str) -> Words:
    """The value that fewest of them have."""
    return _with_share(context, things, key, None, most=False)


@operation("the {1} that {2} of the {0:s} have")
def shared_by(context: Context, things: Things, key: str, count: int) -> Words:
    """The values that exactly `count` of them have."""
    return _with_share(context, things, key, count)


@operation("what the {0:s} have in common")
def in_common(context: Context, things: Things) -> Words:
    """The values that they all have, other than those that they were picked by."""
    likely = things.likely()
    things.require(len(likely) > 1, f"there are not several {phrase_of(things, 's')}")
    asked = {arg for step in things.program.walk() for arg in step.args} if things.program else set()
    shared: list[Word] = []
    for key in ("type", *context.entity(likely[0]).attributes):
        values = values_of(context, things, key)
        if len(values) == len(likely) and len(set(values.values())) == 1:
            shared += [word for word in _words(things, values).items if word.text not in asked]
    return Words(tuple(shared), things)


@operation("the {0:s} all have the same {1}")
def uniform(context: Context, things: Things, key: str) -> Truth:
    """Whether they all have one value."""
    found = attribute(context, things, key)
    sure = min(word.p for word in found.items)
    note = f"the {key} is {' or '.join(found.likely())}"
    return Truth(
        sure if len(found.items) == 1 else 1 - sure, things, note=note, doubt=made_total(things.doubt)
    )
