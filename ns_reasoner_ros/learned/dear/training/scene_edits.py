"""Random scenes, and edits to them in English with their true results."""

import itertools
import random
from collections.abc import Sequence
from dataclasses import replace

from ns_reasoner_ros.effects.state import State
from ns_reasoner_ros.learned.dear.steps import LABEL, SLOTS, Mention, Step, Term
from ns_reasoner_ros.learned.dear.training.examples import Pair
from ns_reasoner_ros.reasoning.inflection import plural, with_article
from ns_reasoner_ros.world.facts import ROBOT, Entity, Position

KINDS = ("add", "remove", "change", "move")

_LABELS = ("cup", "bottle", "book", "bowl", "ball")
_VALUES = {
    "size": ("small", "large"),
    "color": ("red", "green", "blue", "white", "black"),
    "material": ("metal", "plastic", "wood"),
}
_DIRECTIONS = {
    (0, 1): ("left of", "to the left of", "on the left of"),
    (0, -1): ("right of", "to the right of", "on the right of"),
    (1, 0): ("behind", "to the back of"),
    (-1, 0): ("in front of", "to the front of"),
}
_FORMS = {
    "add": [
        f"{verb} {{new}}{place}"
        for verb in ("add", "put", "place", "insert", "introduce")
        for place in ("", " to the scene", " in the scene", " into the scene")
    ],
    "remove": [
        f"{verb} {{thing}}{place}"
        for verb in ("remove", "take away", "delete", "discard", "get rid of")
        for place in ("", " from the scene")
    ]
    + ["take {thing} away", "throw {thing} away"],
    "change": [f"{verb} {{thing}} {{value}}" for verb in ("paint", "make", "turn", "color", "colour")]
    + [f"change the {key} of {{thing}} to {{value}}" for key in ("colour", *_VALUES)]
    + ["change {thing} to {value}"],
}
_MOVES = {
    f"{verb} {{thing}} {phrase} {{thing}}": direction
    for verb in ("move", "place", "put", "set")
    for direction, phrases in _DIRECTIONS.items()
    for phrase in phrases
}


def random_scene(chance: random.Random, min_things: int = 3) -> State:
    """A scene in which no two things are alike, so that each can be named."""
    kinds = list(itertools.product(_LABELS, *_VALUES.values()))
    things = [
        _thing(f"thing{number}", label, values, (chance.uniform(-3, 3), chance.uniform(-3, 3), 0.0))
        for number, (label, *values) in enumerate(chance.sample(kinds, chance.randint(min_things, 10)))
    ]
    return State({entity.id: entity for entity in (*things, Entity(ROBOT, ROBOT))}, {})


def random_edit(chance: random.Random, before: State, kind: str) -> tuple[str, Pair]:
    """A sentence, and what it does. The scene needs two things or more."""
    form = chance.choice(_FORMS.get(kind) or list(_MOVES))
    entities = dict(before.entities)
    first, second = chance.sample([entity for entity in entities.values() if entity.id != ROBOT], 2)
    if kind == "add":
        values = [chance.choice(options) for options in _VALUES.values()]
        new = entities["new1"] = _thing("new1", chance.choice(_LABELS), values, None)
        terms = {Term(LABEL, new.label), *map(Term, _VALUES, values)}
        said = [(with_article(" ".join([*values, new.label])), Mention(terms=frozenset(terms)))]
    elif kind == "move":
        (x, y, z), (away, left) = second.position or (0, 0, 0), _MOVES[form]
        entities[first.id] = replace(first, position=(x + away, y + left, z))
        said = [_describe(chance, before, entity, may_be_several=False) for entity in (first, second)]
    else:
        said = [_describe(chance, before, first, may_be_several=True)]
        chosen = [entities.pop(name) for name in sorted(said[0][1].ids)]
        if kind == "change":
            key = next((key for key in _VALUES if key in form), "color")
            value = chance.choice([value for value in _VALUES[key] if value != first.attributes[key]])
            for entity in chosen:
                entities[entity.id] = replace(entity, attributes={**entity.attributes, key: value})
            said.append((value, Mention(terms=frozenset([Term(key, value)]))))
    phrases = (phrase for phrase, _ in said)
    text = " ".join(next(phrases) if word in SLOTS else word for word in form.split())
    return text, Pair(before, Step(form, tuple(mention for _, mention in said)), State(entities, {}))


def edit_pairs(seed: str, count: int) -> list[Pair]:
    """Random edits of random scenes, of each kind in turn."""
    chance = random.Random(seed)
    kinds = itertools.islice(itertools.cycle(KINDS), count)
    return [random_edit(chance, random_scene(chance), kind)[1] for kind in kinds]


def _thing(entity_id: str, label: str, values: Sequence[str], position: Position | None) -> Entity:
    return Entity(entity_id, label, None, dict(zip(_VALUES, values, strict=True)), position)


def _describe(
    chance: random.Random, scene: State, thing: Entity, *, may_be_several: bool
) -> tuple[str, Mention]:
    """Adds words until only `thing` fits, or at times stops early and means all that fit."""
    keys, noun = chance.sample(list(_VALUES), len(_VALUES)), chance.choice([thing.label, "object"])
    for count in range(chance.randint(0, 1) if noun == thing.label else 1, len(keys) + 2):
        noun = thing.label if count > len(keys) else noun
        wanted = {key: thing.attributes[key] for key in _VALUES if key in keys[:count]}
        named = (entity for entity in scene.entities.values() if noun in (entity.label, "object"))
        ids = frozenset(entity.id for entity in named if wanted.items() <= entity.attributes.items())
        phrase = " ".join([*map(str, wanted.values()), noun])
        if len(ids) == 1 or (may_be_several and chance.random() < 0.7):
            break
    return (f"the {phrase}" if len(ids) == 1 else f"all {plural(phrase)}"), Mention(ids=ids)
