"""How places and lines are named, and the questions about what they are like."""

from collections.abc import Callable
from functools import partial

from ns_reasoner_ros.maps.grammar.notation import alias, rule
from ns_reasoner_ros.reasoning.program import Program, call

Narrowing = Callable[[Program], Program]

EVERYWHERE = call("stops", "place")
HERE = call("here")


def one(places: Program) -> Program:
    """A program for the one place that is meant."""
    return call("the", places) if places.op not in ("here", "line") else places


def among(found: Program) -> Narrowing:
    """Narrows places to those that `found` finds too."""
    return lambda places: call("among", places, found)


def _described(key: str, value: str) -> Narrowing:
    return lambda places: call("described", places, key, value)


def _lacking(narrow: Narrowing) -> Narrowing:
    return lambda places: call("without", places, narrow(places))


alias("Sentence", "$opening? $opening? Question $on_map? $closing?")

rule("Place", "the? Name", "the? station|room|stop|waypoint Name", "the? Name station|room|stop", cost=0.1)(
    partial(call, "stop")
)
rule("Place", "the? Name")(partial(call, "stop"))
rule("Place", "$here", cost=0.5)(lambda: HERE)
rule("Line", "the? LineName line?", "the? line LineName")(partial(call, "line"))

rule("Trait", "Quality", "Feature", "NewQuality")(partial(_described, "any"))
rule("Property", "a|an? Feature", "a|an? Quality")(partial(_described, "any"))
alias("Value", "Quality", "NewQuality")
rule("Property", "a|an? Value Key $kinds?")(lambda value, key: _described(key, value))
rule("Music", "Value music?")(partial(_described, "music"))
rule("Music", "no music", "nothing")(lambda: _described("music", "none"))
alias("Narrowing", "$with Property", "playing Music", "that|which play|plays Music")
rule("Narrowing", "$lacking Property")(_lacking)
rule("Narrowing", "on|of|along Line")(lambda line: among(call("stops_on", line)))


@rule("Places", "$distinct? Trait? Kind Narrowing?")
def places(trait: Narrowing | None, kind: str, narrow: Narrowing | None) -> Program:
    found = call("stops", kind)
    for each in filter(None, (trait, narrow)):
        found = each(found)
    return found


# What is said of some places: after "which stations", or after "how many stations".
alias("Said", "$be Property", "has|have Property", "play|plays Music", "$be there? Narrowing")
rule("Said", "$be not Property", "do|does not have Property", "has|have no Property")(_lacking)
rule("Said", "do|does Line $pass", "$be served by Line")(lambda line: among(call("stops_on", line)))
rule("Said", "$be there", "exist", "$be $on_map")(lambda: lambda found: found)

rule("Question", "which|what Places Said")(lambda found, said: call("names", said(found)))
rule("Question", "$how_many Places Said", "$how_many Places there? $be? there?")(
    lambda found, said=None: call("count", said(found) if said else found)
)
rule("Question", "$give all? the? Places", cost=1)(partial(call, "names"))
rule("Question", "is|are there a|an|any? Places", cost=1)(partial(call, "exists"))
rule("Question", "is there a|an|any Kind $called Text", "does a|an|the? Kind $called Text exist")(
    partial(call, "called")
)
rule("Question", "does the map have|show a|an Kind $called Text")(partial(call, "called"))
rule("Question", "is there a|any line $called Text")(partial(call, "called", "line"))
rule("Question", "does the? Kind Text exist", cost=1)(partial(call, "called"))
rule("Question", "is the? Text $on_map", cost=12)(partial(call, "called", "place"))
rule("Question", "is Text a|an Kind", cost=12)(lambda name, kind: call("called", kind, name))


@rule("Question", "how Key is Place", "what Key $kinds? is|has Place", "what $kinds of Key is|has Place")
@rule("Question", "$give the Key $kinds? of|at|in Place", "what $kinds of Key does Place have")
@rule("Question", "what Key $kinds? does Place have")
def attribute(key: str, place: Program) -> Program:
    return call("attribute", one(place), key)


rule("Question", "$give Place s Key $kinds?")(lambda place, key: attribute(key, place))
alias("WhatMusic", "what|which music $kinds?", "what|which $kinds of music")
alias("Plays", "plays", "is played|playing|there", "do they play")
rule("Question", "WhatMusic Plays at|in Place")(lambda _, __, place: attribute("music", place))
rule("Question", "at|in Place WhatMusic Plays")(lambda place, _, __: attribute("music", place))
rule("Question", "WhatMusic does Place play")(lambda _, place: attribute("music", place))


@rule("Question", "does Place have|offer Property", "is Place Property", "has Place got? Property")
@rule("Question", "does Place play Music")
def has(place: Program, narrow: Narrowing) -> Program:
    return call("exists", narrow(one(place)))


rule(
    "Question", "is|are there a|an|any? Feature at|in Place", "$can $who get a|an? Feature at|in|from Place"
)(lambda feature, place: has(place, _described("any", feature)))

# Lines.
rule("Through", "$be Place on", "$pass Place", "$be there? at|through Place", "does Place lie|belong on|to")(
    lambda place: call("lines_of", one(place))
)
rule("Through", "does Place have", "can $who take from|at Place")(lambda place: call("lines_of", one(place)))
rule("Through", "$be there", "exist")(lambda: call("lines_of", EVERYWHERE))


@rule(
    "Through", "$pass both? Place and Place", "$be both? Place and Place both? on", "do Place and Place share"
)
def shared_lines(first: Program, second: Program) -> Program:
    return call("among", call("lines_of", one(first)), call("lines_of", one(second)))


rule("Question", "which|what line|lines Through")(partial(call, "names"))
rule("Question", "$how_many $distinct? lines Through")(partial(call, "count"))
rule("Question", "on which|what line|lines is Place", "$give the? lines of|at|through Place")(
    lambda place: call("names", call("lines_of", one(place)))
)
rule("Question", "on $how_many lines is Place")(lambda place: call("count", call("lines_of", one(place))))
rule("Question", "are Place and Place on the same line", "is Place on the same line as Place")(
    lambda first, second: call("exists", shared_lines(first, second))
)
rule("Question", "do Place and Place share a line", "can $who $go from Place to Place $no_change")(
    lambda *pair: call("exists", shared_lines(*pair))
)
rule("Question", "is Place on Line")(lambda place, line: has(place, among(call("stops_on", line))))
rule("Question", "does Line $pass Place")(lambda line, place: has(place, among(call("stops_on", line))))
rule("Question", "where do Line and Line meet|cross|intersect")(
    lambda *lines: call("names", call("among", *(call("stops_on", line) for line in lines)))
)
rule("Sign", "most")(lambda: 1)
rule("Sign", "fewest|least")(lambda: -1)
rule("Question", "which|what line has|$pass the? Sign Places")(
    lambda sign, found: call("names", call("line_with", found, sign))
)
rule("Question", "which|what line is the? longest", "$give the longest line")(
    lambda: call("names", call("line_with", EVERYWHERE, 1))
)

alias("Keys", "Key $kinds?", "$kinds of Key", "Key of station|stations", "station Key")
rule("Values", "$distinct? Keys do|does Line $pass", "$distinct? Keys are there? on|along Line")(
    lambda key, line: call("attribute", call("among", EVERYWHERE, call("stops_on", line)), key)
)
rule("Question", "$how_many Values")(partial(call, "count_words"))
alias("Question", "which|what Values")
