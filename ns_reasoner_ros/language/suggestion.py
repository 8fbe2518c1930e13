"""A question that would work, to offer in place of one that did not."""

from ns_reasoner_ros.language.lexicon import lexicon_of
from ns_reasoner_ros.language.tagging import tag, words_in
from ns_reasoner_ros.reasoning.inflection import plural
from ns_reasoner_ros.reasoning.words import THING, main_word, verb_entry
from ns_reasoner_ros.world.facts import PERSON
from ns_reasoner_ros.world.snapshot import Snapshot


def suggestion(text: str, snapshot: Snapshot) -> str:
    """It keeps the first verb and the noun after it, as far as they are known."""
    verb = noun = ""
    for tags in tag(words_in(text), lexicon_of(snapshot), guess=False):
        verbs = next((tags[form] for form in ("BaseWord", "PastWord", "IngWord") if form in tags), None)
        if verbs and not verb and not verb_entry(word := verbs[max(verbs)].content).scope:
            verb, noun = word, ""
        elif "Noun" in tags and not noun:
            word = tags["Noun"][max(tags["Noun"])].content.word
            noun = "" if main_word("nouns", word) in (PERSON, THING) else word
    if verb:
        return f"When did the person {verb} the {noun}?" if noun else _without_a_noun(verb)
    return f"How many {plural(noun)} are there?" if noun else "What did the person do?"


def _without_a_noun(verb: str) -> str:
    return f"{'When' if verb_entry(verb).needs_no_object else 'What'} did the person {verb}?"
