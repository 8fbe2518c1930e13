"""What the parts of a sentence mean, on their way to becoming a program."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ns_reasoner_ros.reasoning.glossary import is_a
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import BODY_PART, THING
from ns_reasoner_ros.world.facts import PERSON, ROBOT

ANYTHING = call("anything")
EVERY_THING = call("things", THING)
ANY_PERSON = call("anyone")
THE_PERSON = call("things", PERSON)
THE_ROBOT = call("things", ROBOT)

# These stand in for what a later part of the sentence supplies. None of them can be run.
IT = call("it")
THEY = call("they")
OTHERS = call("others")
THERE = call("there")
ORDINAL = "ordinal"
OTHER = "other"

FINDERS = ("events", "ongoing")
FOUND_IN_EVENTS = ("objects", "subjects", "fillers")


@dataclass(frozen=True, slots=True)
class Filter:
    """An adjective, or any other description that narrows a set of things."""

    apply: Callable[[Program], Program]
    picks: bool = False
    """Whether it picks among what all other descriptions leave, as "leftmost" does."""
    word: str = ""
    """What to answer if it is one of two alternatives."""
    alike_in: tuple[str, ...] = ()
    """For "the same color" with nothing to compare with: the things are compared with each other."""
    negated: bool = False
    kind: bool = False
    """Whether it is a noun and no more, as in "is a fruit"."""
    key: str = ""
    """The attribute, if it is one value of one."""


UNCHANGED = Filter(lambda things: things)


@dataclass(frozen=True, slots=True)
class NounPhrase:
    """The things that a noun phrase finds, and how many of them it means."""

    things: Program
    plural: bool = False
    definite: bool = False
    quantifier: str = ""
    """ "all", "no", "only", or with a `count` a bound such as "at least"."""
    count: int | None = None
    parts: tuple["NounPhrase", ...] = ()
    conjunction: str = ""
    words: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """As it was said, in a step."""

    @property
    def any(self) -> Program:
        """The things, where "no" and "two" cannot be honoured and so must not be dropped."""
        if self.quantifier in ("no", "only") or (self.count is not None and not self.definite):
            raise NotUnderstoodError('I cannot use a number, "no" or "only" in that part of a question')
        return self.things

    @property
    def one(self) -> Program:
        singular = self.definite and not self.plural and self.things not in (IT, THEY, OTHERS)
        return call("the", self.any) if singular else self.any

    def _is_a(self, kind: str) -> bool | None:
        nouns = [str(step.args[0]) for step in self.things.walk() if step.op == "things"]
        return is_a(nouns[0], kind) if nouns else None

    @property
    def is_body_part(self) -> bool:
        return bool(self._is_a(BODY_PART))

    @property
    def is_tool(self) -> bool:
        return bool(self._is_a("tool"))

    @property
    def is_seat(self) -> bool:
        return bool(self._is_a("seat") or self._is_a("bed"))

    @property
    def may_have_a_posture(self) -> bool:
        core = self.things
        while core.args and isinstance(core.args[0], Program):
            core = core.child()
        return core.op in ("anyone", "named") or bool(NounPhrase(core)._is_a(PERSON))

    @property
    def may_be_someone(self) -> bool:
        return self._is_a(PERSON) is not False or bool(self._is_a("robot"))


def doers_in(program: Program) -> set[Program]:
    """The subject of each of its steps that finds events."""
    return {step.child(1) for step in program.walk() if step.op in FINDERS}


def compare(bound: str, amount: Program, count: float) -> Program:
    """A program that tests an amount against a bound, such as "at least" 3."""
    limit = call("number", count)
    if bound in ("at least", "at most"):
        return call("negate", call("less" if bound == "at least" else "more", amount, limit))
    return call(bound or "equal", amount, limit)


def distribute(phrase: NounPhrase, truth_for: Callable[[NounPhrase], Program]) -> Program:
    """ "A and B" holds if it holds of each."""
    one, other = map(truth_for, phrase.parts)
    return call("all_of" if phrase.conjunction == "and" else "any_of", one, other)
