"""The lexicon for a statement, which unlike a question may bring words that the memory has yet to learn."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from ns_reasoner_ros.effects.action_wordings import action_wordings, phrases_in
from ns_reasoner_ros.effects.models import Library
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.phrases import Phrases, general_phrases
from ns_reasoner_ros.language.readings import EDIT
from ns_reasoner_ros.language.spelling import mendings
from ns_reasoner_ros.language.tagging import is_english, is_known
from ns_reasoner_ros.language.templates import SLOT, spellings
from ns_reasoner_ros.language.tokens import words_in
from ns_reasoner_ros.language.wordings import Wording, Wordings, edit_wordings
from ns_reasoner_ros.reasoning.inflection import known_verbs, plain, singular
from ns_reasoner_ros.reasoning.operations.things import BY_ID
from ns_reasoner_ros.reasoning.words import EMPTY, RIVAL_STATES, verb_entry
from ns_reasoner_ros.world.facts import PERSON, tidy
from ns_reasoner_ros.world.snapshot import Snapshot

DEED = "deed "
"""Starts the verb of a deed that no action model describes."""
NAMING = f"{EDIT}name"
STATE_AFTER = {
    **dict.fromkeys(("clean", "wash", "rinse"), "clean"),
    **dict.fromkeys(("fix", "repair"), "working"),
    **{"dry": "dry", "wet": "wet", "heat": "hot", "fill": "full", "empty": EMPTY, "wake": "awake"},
}
"""For the verbs whose state is not their participle, as "broken" is."""

_SAYING = ("state", "hold", "with", "release", "contain", "bear", "outside", "off", "open", "closed")
_PLAIN_DEED = 8.0
"""The cost of a deed with no model, so that a verb which has one is read by it."""
_ARTICLES = ("a", "an", "the", "other", "my", "our")
_NOT_DESCRIBING = ("possible", "probable", "likely", "supposed", "imaginary", "former", "wrong", "missing")


@lru_cache(maxsize=4)
def statement_wordings(library: Library) -> Wordings:
    """The actions, the edits that state something, and every other verb as a plain deed."""
    stating = [
        wording
        for wording in edit_wordings()
        if wording.verb.removeprefix(EDIT) in (*_SAYING, "sit", "lie", "stand", "exit")
        or (wording.verb == f"{EDIT}add" and wording.items[0] == "there")
    ]
    for template in ("{thing} is (called|named) {name}", "{thing} s name is {name}"):
        stating += [Wording(NAMING, items, -1.0, {"name": "Name"}) for items in spellings(template)]
    phrases = phrases_in(library)
    for closing in ("any more", "anymore", "right now"):
        phrases.add(closing, "$filler", None)
    return Wordings((*action_wordings(library), *stating, *_plain_deeds()), phrases)


def _plain_deeds() -> Iterator[Wording]:
    for verb in sorted(known_verbs()):
        entry = verb_entry(verb)
        if not (entry.lasting or entry.scope == "any"):
            yield Wording(DEED + verb, (*verb.split(), f"{SLOT}thing"), _PLAIN_DEED)
        if entry.needs_no_object:
            yield Wording(DEED + verb, tuple(verb.split()), _PLAIN_DEED)


def lexicon_for(text: str, snapshot: Snapshot, library: Library) -> Lexicon:
    """The memory's own, with the names, ids and labels that the text introduces."""
    lexicon = Lexicon.of(snapshot, statement_wordings(library))
    phrases = deepcopy(lexicon.phrases)
    phrases.add_noun(PERSON)  # Or an unknown first word would be read as "someone".
    for state in (state for rivals in RIVAL_STATES for state in rivals):
        phrases.add(state, "State", state)
    for name in names_in(text, phrases):
        phrases.add(name, "Name", name)
    for label in list(_new_labels(words_in(text), phrases)):
        phrases.add_noun(label)
    ids = {*lexicon.ids, *re.findall(rf"{BY_ID}([\w/:-]*\w)", text)}
    return replace(lexicon, phrases=phrases, ids=ids)


def names_in(text: str, phrases: Phrases) -> dict[str, str]:
    """Each run of words with capitals that is likely a name: as the grammar has it, and as it was typed."""
    names: dict[str, str] = {}
    run: list[str] = []
    previous = ""
    for word in [*re.findall(r"#\S+|[^\W\d_][\w-]*|\S", tidy(text)), ""]:
        lower = plain(word)
        is_plural = singular(lower) != lower and is_english(singular(lower))
        is_name = word[:1].isupper() and (
            previous in ("called", "named")
            or not (is_known(lower, phrases) or (is_plural and not previous) or previous in _ARTICLES)
        )
        if is_name:
            run.append(word)
        elif run:
            names[plain(" ".join(run))] = " ".join(run)
            run = []
        previous = word.lower()
    return names


def _new_labels(words: list[str], phrases: Phrases) -> Iterator[str]:
    """ "A spare key" is a label of its own, as nothing knows what "spare" means."""
    for at, (article, word) in enumerate(pairwise(words[:-1]), 2):
        is_new = not is_known(word, phrases) and is_english(word) and not mendings(word, phrases)
        entries = (*phrases.at(words, at), *general_phrases().at(words, at))
        if article in _ARTICLES and is_new and word not in _NOT_DESCRIBING:
            yield from (f"{word} {' '.join(each.words)}" for each in entries if each.category == "Noun")
