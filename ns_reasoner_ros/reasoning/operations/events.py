"""Finding facts, and the things that take part in them."""

from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import Phrase, phrase_of
from ns_reasoner_ros.reasoning.glossary import covers_verb
from ns_reasoner_ros.reasoning.inflection import gerund, past, plain
from ns_reasoner_ros.reasoning.lexicon import BE, THING, lexicon, main_word, role_names, verb_entry
from ns_reasoner_ros.reasoning.operations.intervals import best_overlapping, distinct
from ns_reasoner_ros.reasoning.operations.things import anything, lasting_doubt
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import LIKELY, Doubt, Events, Ints, Things, Word, Words, made_total
from ns_reasoner_ros.world.entity_table import NOBODY
from ns_reasoner_ros.world.facts import FactKind

Bound = Literal["equal", "more", "less", "at least", "at most"]
_BOUNDS = {
    "equal": ("exactly", np.equal),
    "more": ("more than", np.greater),
    "less": ("fewer than", np.less),
    "at least": ("at least", np.greater_equal),
    "at most": ("at most", np.less_equal),
}
_ROLE_SLACK_SEC = 1.0
"""How near in time "the cup is on the table" must be to count as where it was taken from or put."""


def events_at(context: Context, rows: Ints) -> Events:
    columns = context.columns
    return Events(rows, columns.subject[rows], columns.object[rows], columns.confidence[rows])


def joined(first: Events, second: Events) -> Events:
    if not len(second.rows) or not len(first.rows):
        return first if len(first.rows) else second
    return Events(
        np.concatenate([first.rows, second.rows]),
        np.concatenate([first.subjects, second.subjects]),
        np.concatenate([first.objects, second.objects]),
        np.concatenate([first.p, second.p]),
    )


def _done_with(context: Context, tools: NDArray[np.bool_], *, at_end: bool) -> Events:
    """A noun used as a verb: to "glue" or to "mop" is to apply the thing, or to work with it."""
    actions = context.rows(context.glossary.verb("do").direct, at_end=at_end)
    places, fillers = context.role_fillers(actions, role_names("with"))
    applying = context.rows(context.glossary.verb("apply").direct, at_end=at_end)
    return events_at(
        context,
        np.union1d(actions[places[tools[fillers]]], applying[tools[context.columns.object[applying]]]),
    )


def stored(context: Context, verb: str, *, at_end: bool, objects: Things | None = None) -> Events:
    """The facts that `verb` names. `objects` only narrows the search: others may remain."""
    match = context.glossary.verb(verb)
    relation = lexicon().relations.get(verb.removeprefix(BE))
    symmetric = relation is not None and relation.symmetric
    any_object = objects is not None and objects.p[NOBODY] > 0
    predicates = match.direct + (match.with_preposition if any_object else ())
    if at_end and verb == "do":
        predicates += context.glossary.activities
    rows = context.rows(predicates, at_end=at_end)
    if objects is not None and not any_object and not symmetric and objects.noun != THING:
        wanted = objects.p > 0
        wanted[NOBODY] = True
        rows = rows[wanted[context.columns.object[rows]].nonzero()[0]]
    found = events_at(context, rows)
    if match.through_role:
        rows = context.rows(match.through_role, at_end=at_end)
        places, fillers = context.role_fillers(rows, match.roles)
        found = joined(found, events_at(context, rows[places]).but(objects=fillers))
    if not predicates and (tools := context.glossary.labels(verb)):
        found = joined(found, _done_with(context, context.members(tools) > 0, at_end=at_end))
    if symmetric:
        found = joined(found, found.but(subjects=found.objects, objects=found.subjects))
    return found


def verb_doubt(context: Context, verb: str) -> Doubt | None:
    remedy = "ask about an action that perception knows"
    return context.window.unsought(
        verb.removeprefix(BE), lambda sought: covers_verb(sought.verbs, verb), remedy
    )


def _grounded(context: Context, verb: str, objects: Things, *, at_end: bool) -> Events | None:
    """The grounder accounts for a bare noun, but not for a description such as "the red book"."""
    bare = objects.program and objects.program.op in ("things", "anything")
    if not bare or verb.startswith(BE) or verb_entry(verb).scope == "any":
        return None
    noun = objects.noun and main_word("nouns", objects.noun)
    if noun == THING and not verb_doubt(context, verb):
        return None
    rows = context.ground(main_word("verbs", verb), None if noun == THING else noun)
    if rows is None:
        return None
    found = events_at(context, context.in_window(rows, at_end=at_end))
    if noun not in (None, THING) and len(only := objects.likely()) == 1:
        return found.but(objects=np.full(len(found.rows), only[0]))
    return found


def _objectless_doubt(context: Context, events: Events) -> Doubt | None:
    if events.objects.all():
        return None
    rows = events.rows[(events.objects == NOBODY) & (events.p >= LIKELY)]
    if not len(rows):
        return None
    return Doubt(Cause.LOW_CONFIDENCE, f"{context.tell(int(rows[0]))}, but its object was not made out")


def _find(context: Context, verb: str, subjects: Things, objects: Things, *, at_end: bool) -> Events:
    verb = plain(verb)
    any_object = bool(objects.p[NOBODY])
    found = stored(context, verb, at_end=at_end, objects=objects)
    found = found.but(p=np.minimum(found.p, subjects.p[found.subjects]))
    subject_doubt, object_doubt = (lasting_doubt(it) if at_end else it.doubt for it in (subjects, objects))
    unsought, objectless = verb_doubt(context, verb), None
    if context.perceived and not any_object and not verb_entry(verb).scope:
        objectless = _objectless_doubt(context, found)
    found = found.weighted(np.minimum(found.p, objects.p[found.objects]))
    if grounded := _grounded(context, verb, objects, at_end=at_end):
        found = joined(found, grounded.weighted(np.minimum(grounded.p, subjects.p[grounded.subjects])))
        unsought = object_doubt = None
        objectless = None if len(grounded.rows) else objectless
    watching = context.window.present_doubt if at_end else context.window.past_doubt
    unseen = [context.view_doubt(it, at_end=at_end) for it in (objects, subjects) if not it.p[NOBODY]]
    doubts = filter(None, (watching, unsought, subject_doubt, object_doubt, objectless, *unseen))
    return found.but(doubt=max(doubts, key=lambda doubt: doubt.total, default=None))


def _clause(style: str, verb: str, subjects: Phrase, objects: Phrase, *, now: bool = False) -> str:
    continuing = verb.removeprefix(BE) if verb.startswith(BE) else gerund(verb)
    verb = past(verb) if not now else "has" if verb == "have" else f"is {continuing}"
    who = "someone" if subjects.program.op == "anything" else f"{subjects:a}"
    what = "" if objects.program.op == "anything" else f" {objects:a}"
    if verb in ("did", "is doing"):
        if style == "what":
            asked = (
                f"what {who} {verb}" if who != "someone" else "what is happening" if now else "what happened"
            )
            return asked + (f" to{what}" if what else "")
        verb += " something to" if what else " something"
    if style == "what":
        return f"the times when {who} {verb}{what}"
    if style == "never":
        if who in ("someone", "a person"):
            return f"nobody {verb}{what}"
        copula, _, rest = verb.partition(" ")
        return f"{who} {copula} not {rest}{what}" if copula in ("is", "was") else f"{who} never {verb}{what}"
    if style.startswith("object"):
        return f"{format(objects, style.removeprefix('object'))} that {who} {verb}"
    if style.startswith("subject"):
        return f"{format(subjects, style.removeprefix('subject'))} that {verb}{what}"
    return f"{who} {verb}{what}"


@operation(_clause, weighs_doubt=True)
def events(context: Context, verb: str, subjects: Things, objects: Things) -> Events:
    """The facts in the window. "do" is any action; "be open" and "be on" are a state and a relation."""
    return _find(context, verb, subjects, objects, at_end=False)


@operation(partial(_clause, now=True), weighs_doubt=True)
def ongoing(context: Context, verb: str, subjects: Things, objects: Things) -> Events:
    """The facts that hold at the end of the window."""
    return _find(context, verb, subjects, objects, at_end=True)


@operation(lambda style: {"what": "what changed", "never": "nothing changed"}.get(style, "something changed"))
def changes(context: Context) -> Events:
    """The actions that change the scene, and the states and relations that began in the window."""
    predicates = context.glossary.predicates
    acts = [
        n for n, it in enumerate(predicates) if it.kind is FactKind.ACTION and verb_entry(it.word).changes
    ]
    conditions = [n for verb in (*lexicon().states, "in") for n in context.glossary.verb(BE + verb).direct]
    began = context.rows(conditions)
    observed = context.snapshot.coverage.observed
    # What was so when watching began is no change.
    settled = observed[0].start + context.settings.max_gap_sec if observed else 0.0
    began = began[context.starts(began) > max(context.window.start, settled)]
    done = events_at(context, context.rows(acts))
    states = events_at(context, began)
    caused = best_overlapping(context, states.but(objects=states.subjects), done, "object", _ROLE_SLACK_SEC)
    found = joined(done, states.take(caused.p < LIKELY))
    real = anything(context).p
    found = found.weighted(np.minimum(found.p, np.minimum(real[found.subjects], real[found.objects])))
    return found.but(doubt=context.window.past_doubt)


@operation("{0:*}, or {1:*}")
def either_event(context: Context, events: Events, others: Events) -> Events:
    """The events of both sets."""
    return joined(events, others.take(~np.isin(others.rows, events.rows)))


@operation("{0:*}, which is when {1}")
def both_events(context: Context, events: Events, others: Events) -> Events:
    """The events that are in both sets."""
    return events.take(np.isin(events.rows, others.likely().rows))


def _places(context: Context, events: Events, role: str) -> Events:
    """Each event once for each entity in `role`, as its object."""
    names = role_names(role)
    places, fillers = context.role_fillers(events.rows, names)
    found = events.take(places).but(objects=fillers)
    if role == "with" or not {"from", "on", "in"}.intersection(names):
        return found
    # With no role recorded, where the object stood at the time tells the same.
    untold = events.take(np.setdiff1d(np.flatnonzero(events.objects), places))
    for relation in {"on", "in"}.intersection(names) or ("on", "in"):
        stood = stored(context, BE + relation, at_end=False)
        stood = stood.but(subjects=stood.objects, objects=stood.subjects)
        found = joined(found, _standing(context, untold, stood, names[0]))
    return found


def _standing(context: Context, events: Events, stood: Events, role: str) -> Events:
    if not len(events.rows) or not len(stood.rows):
        return events.take(np.zeros(0, np.intp))
    match = best_overlapping(context, events, stood, "object", _ROLE_SLACK_SEC)
    p = np.minimum(events.p, match.p)
    if role == "from":
        p *= context.starts(match.rows) < context.starts(events.rows)
    elif role == "place":
        p *= context.ends(match.rows) >= context.ends(events.rows)
    return events.but(objects=context.columns.object[match.rows]).weighted(p)


def _untold_doubt(context: Context, events: Events, told: Events, role: str) -> Doubt | None:
    if not context.perceived:
        return None
    untold = np.setdiff1d(events.likely().rows, told.rows)
    if not len(untold):
        return None
    return Doubt(Cause.NOT_LOOKED_FOR, f'{context.tell(int(untold[0]))}, but "{role}" what was not made out')


@operation(lambda style, events, role, things, count=1: f"{events:*} {role} " + _several(things, count))
def role(context: Context, events: Events, role: str, things: Things, count: int = 1) -> Events:
    """Those in which at least `count` of `things` have a role, such as "with", "from" or "on"."""
    told = _places(context, events, role)
    fit = np.minimum(told.p, things.p[told.objects])
    rows, which = np.unique(np.concatenate([events.rows, told.rows]), return_inverse=True)
    best = np.zeros(len(rows))
    np.maximum.at(best, which[len(events.rows) :], fit)
    if count > 1:
        best[np.bincount(which[len(events.rows) :], fit >= LIKELY, len(rows)) < count] = 0
    found = events.weighted(np.minimum(events.p, best[which[: len(events.rows)]]))
    return found.but(doubt=events.doubt or _untold_doubt(context, events, told, role))


def _several(things: Phrase, count: int) -> str:
    return f"{count} {things:s}" if count > 1 else f"{things:a}"


def _asked_noun(events: Events) -> str | None:
    """The noun in "which cup did they take", whose answer must say more than "cup"."""
    finder = events.source
    if finder and finder.child(2).op == "either":
        return None
    nouns = (step.args[0] for step in finder.child(2).walk() if step.op == "things") if finder else iter(())
    return next(map(str, nouns), None)


@operation("{0:object*}")
def objects(context: Context, events: Events) -> Things:
    """What the events were done to."""
    found = Things(context.spread(events.objects, events.p), _asked_noun(events), events=events)
    return found if found.best >= LIKELY else found.but(doubt=_objectless_doubt(context, events))


@operation("{0:subject*}")
def subjects(context: Context, events: Events) -> Things:
    """Who did them."""
    return Things(context.spread(events.subjects, events.p), events=events.but(objects=events.subjects))


@operation(
    lambda style, events, role, things: f"{things:*} {'at' if role == 'place' else role} which {events}"
)
def fillers(context: Context, events: Events, role: str, things: Things) -> Things:
    """Those of `things` that have a role in the events. The role "place" is where something went."""
    told = _places(context, events, role)
    found = told.weighted(np.minimum(told.p, things.p[told.objects]))
    if not len(told.rows) and len(events.likely().rows):
        reason = f'{context.tell(int(events.likely().rows[0]))}, but no "{role}" is recorded'
        return Things(context.nothing(), doubt=Doubt(Cause.NOT_LOOKED_FOR, reason))
    return Things(context.spread(found.objects, found.p), events=found)


def _occasions_of(context: Context, things: Things) -> Ints:
    """For each thing, the number of events that it was found in."""
    things.require(things.events, f"{phrase_of(things, 'the')} is not described by what happened to it")
    assert things.events is not None
    return np.bincount(distinct(context, things.events).objects, minlength=len(things.p)) * (
        things.p >= LIKELY
    )


@operation(lambda style, things, bound, count: f"{things:*} {_BOUNDS[bound][0]} {count} times")
def so_often(context: Context, things: Things, bound: Bound, count: int) -> Things:
    """Of things found in events, those found in so many."""
    fits = _BOUNDS[bound][1](_occasions_of(context, things), count)
    return things.only(fits.nonzero()[0]).but(doubt=made_total(things.doubt))


@operation("{0:*} most often")
def most_often(context: Context, things: Things) -> Things:
    """Of things found in events, those found in the most."""
    counts = _occasions_of(context, things)
    return things.only(np.flatnonzero(counts == max(1, counts.max()))).but(doubt=made_total(things.doubt))


def _verbs_in(context: Context, events: Events, keys: Ints) -> tuple[list[Word], Ints]:
    _, first, which, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    best = np.zeros(len(first))
    np.maximum.at(best, which, events.p)
    order = np.argsort(context.starts(events.rows[first]), kind="stable")
    words = [Word(context.fact(int(events.rows[first[n]])).predicate, float(best[n])) for n in order]
    return words, counts[order]


@operation("{0:what}")
def verbs(context: Context, events: Events) -> Words:
    """The verbs of the events, each once."""
    words, _ = _verbs_in(context, events, context.columns.predicate[events.rows])
    return Words(tuple(words), events=events, support=events.likely().evidence())


@operation("{0:what} most often")
def commonest_verbs(context: Context, events: Events) -> Words:
    """The verbs that most of the events have."""
    likely = events.likely()
    words, counts = _verbs_in(context, likely, context.columns.predicate[likely.rows])
    top = tuple(word for word, count in zip(words, counts, strict=True) if count == counts.max())
    return Words(top, support=likely.evidence(), doubt=made_total(events.doubt))
