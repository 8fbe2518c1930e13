"""A description read the other way: not what to look for, but what to make so."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ns_reasoner_ros.effects.geometry import BETWEEN
from ns_reasoner_ros.language.meanings import (
    ANYTHING,
    EVERY_THING,
    OTHER,
    OTHERS,
    Filter,
    NounPhrase,
)
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.values import NotUnderstoodError

_SUBJECT = call("subject")
_BEYOND = {"left": "left of", "right": "right of", "front": "in front of", "back": "behind", "top": "above"}


class Placing(NamedTuple):
    """A relation that a thing is to have, or not to have, to others."""

    relation: str
    anchors: tuple[NounPhrase, ...]
    holds: bool = True


@dataclass
class Features:
    """All that a description asks a thing to be."""

    label: str | None = None
    name: str | None = None
    attributes: list[tuple[str, str, bool]] = field(default_factory=list)
    """Key, value, and whether it is to hold."""
    states: list[tuple[str, bool]] = field(default_factory=list)
    placings: list[Placing] = field(default_factory=list)
    likenesses: list[tuple[str, NounPhrase]] = field(default_factory=list)
    """An attribute, and the thing whose value it takes."""
    gone: bool = False

    def copy(self) -> "Features":
        return deepcopy(self)

    def placed(self, relation: str, anchor: NounPhrase) -> "Features":
        return replace(self, placings=[*self.placings, Placing(relation, (anchor,))])

    def denied(self) -> "Features":
        """For "no cup is on the table"."""
        if self.label or self.name or self.likenesses or self.gone:
            raise NotUnderstoodError('I cannot use "no" there; say what is to be so')
        return Features(
            attributes=[(key, value, not holds) for key, value, holds in self.attributes],
            states=[(word, not holds) for word, holds in self.states],
            placings=[placing._replace(holds=not placing.holds) for placing in self.placings],
        )


def features_said(*filters: Filter | None) -> Features:
    """The features that some parsed descriptions ask for."""
    program = _SUBJECT
    for each in filter(None, filters):
        program = each.apply(program)
    return features_of(program)


def features_of(program: Program, found: Features | None = None) -> Features:
    """The features that a program selects things by, added to `found`."""
    found = found or Features()
    _gather(program, found, True)
    return found


def _anchor(program: Program, *, every: bool = False) -> NounPhrase:
    if _SUBJECT in program.walk():
        raise NotUnderstoodError("say what it is to be the same as")
    if program.op == "the":
        return NounPhrase(program.child(), definite=True)
    return NounPhrase(program, every, quantifier="all" if every else "")


def _gather(program: Program, found: Features, holds: bool, stop: Program = _SUBJECT) -> None:
    op, args = program.op, program.args
    if program in (stop, _SUBJECT, EVERY_THING, ANYTHING):
        return
    if op in ("things", "anyone") and holds:
        found.label = str(args[0]) if args else "person"
        return
    if op == "named" and holds:
        found.name = str(args[0])
        return
    if args and isinstance(args[0], Program):
        _gather(args[0], found, holds, stop)
    if op == "having":
        found.attributes.append((str(args[1]), str(args[2]), holds))
    elif op == "in_state":
        found.states.append((str(args[1]), holds))
    elif op in ("relate", "relate_all"):
        found.placings.append(
            Placing(str(args[1]), (_anchor(program.child(2), every=op != "relate"),), holds)
        )
    elif op == "without" and holds and program.child(1) == program.child():
        found.gone = True
    elif op == "without" and holds:
        _gather(program.child(1), found, False, program.child())
    elif not holds or not _gather_plain(program, found):
        raise NotUnderstoodError("I can look for such a thing, but not make one so; give a plain description")


def _gather_plain(program: Program, found: Features) -> bool:
    op, args = program.op, program.args
    if op == "both":
        _gather(program.child(1), found, True)
    elif op == "same":
        found.likenesses += [(key, _anchor(program.child(2))) for key in str(args[1]).split(" and ")]
    elif op == "in_between":
        one, other = program.child(1), program.child(2)
        anchors = (_anchor(one, every=True),) if one == other else (_anchor(one), _anchor(other))
        found.placings.append(Placing(BETWEEN, anchors))
    elif op == "nearest":
        found.placings.append(Placing("near", (_anchor(program.child(1)),)))
    elif op in ("extreme", "region") and args[1] in (*_BEYOND, "middle"):
        found.placings.append(Placing(_BEYOND.get(str(args[1]), BETWEEN), (_anchor(OTHERS, every=True),)))
    elif op == "gone":
        found.gone = True
    else:
        return op == OTHER
    return True
