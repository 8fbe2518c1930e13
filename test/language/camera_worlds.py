"""Worlds as a camera would report them, written by hand."""

from ns_reasoner_ros.parts import Parts
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.facts import (
    Entity,
    Fact,
    FactKind,
    LookedFor,
    Span,
    Update,
)
from ns_reasoner_ros.world.world import World

SOUGHT = LookedFor(
    frozenset({"person", "cup", "box", "bottle", "jar", "bed", "book", "table", "sandwich"}),
    frozenset({"take", "put down", "hold", "open", "closed", "drink", "eat", "sit down", "walk"})
    | {"holding", "sitting on", "on"},
)
ENTITIES = tuple(Entity(label, label) for label in ("person", "cup", "box", "bed", "table"))


def act(verb, obj, start, end, p=0.9, kind=FactKind.ACTION, subject="person", **roles):
    return Fact(f"{subject} {verb} {obj} {start}", kind, subject, verb, obj, roles, start, end, p)


def relation(predicate, obj, start, end=None, **more):
    return act(predicate, obj, start, end, kind=FactKind.RELATION, **more)


def state(subject, word, start, end=None):
    return act(word, None, start, end, 1.0, FactKind.STATE, subject)


def watching(start, end, *facts, camera="front", entities=ENTITIES, **more):
    return Update(camera, "run", end, Span(start, end), SOUGHT, entities, facts, **more)


def asker(*updates, memory=None, grounder=None, settings=None):
    world = World(memory, time_origin=0.0)
    for update in updates:
        world.apply(update)

    class WithGrounder(Parts):
        def grounder(self, _world):
            return grounder

    everything = Settings(answers=settings) if settings else Settings()
    responder = Responder(everything, WithGrounder(everything))
    return lambda text, **options: responder.answer(world, Question(text, **options))


def saw(*facts, **more):
    return asker(watching(0, 30, *facts, **more))


TAKE = act("take", "cup", 5, 6)
