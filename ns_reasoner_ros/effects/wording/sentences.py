"""From English to commands: a verb, and the phrases that fill its slots."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from ns_reasoner_ros.effects.models import Library
from ns_reasoner_ros.effects.results import not_understood
from ns_reasoner_ros.effects.wording.matching import MAX_READINGS, Command, Parse
from ns_reasoner_ros.effects.wording.wordings import NEWNESS, wordings_of
from ns_reasoner_ros.language.chart import Chart, Match, Tags
from ns_reasoner_ros.language.lexicon import lexicon_of
from ns_reasoner_ros.language.meanings import NotUnderstoodError, NounPhrase
from ns_reasoner_ros.language.tagging import is_known, tag, words_in
from ns_reasoner_ros.language.understanding import respellings
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.operations.things import BY_ID
from ns_reasoner_ros.world.entity_table import LABEL, Term
from ns_reasoner_ros.world.facts import PERSON
from ns_reasoner_ros.world.snapshot import Snapshot

_SAME_AS = {"me": "you", "myself": "you", "we": "you", "us": "you", "yourself": "you"}
_PAUSE = re.compile(r"([.;!?:](?=\s|$)|\n|,)")


class Passage:
    """Some sentences as words, with where the sentences and the commas fall."""

    def __init__(self, text: str, snapshot: Snapshot, library: Library, budget: Budget) -> None:
        self._wordings, self._lexicon, self._budget = wordings_of(library), lexicon_of(snapshot), budget
        self._ids: dict[str, str] = {}
        self.words: list[str] = []
        self._stops: set[int] = set()
        self._commas: set[int] = set()
        if BY_ID in text:
            ids = "|".join(map(re.escape, sorted(snapshot.index.numbers, key=len, reverse=True)))
            text = re.sub(rf"{BY_ID}({ids}|new\d+|robot)(?!\w)", self._token_for, text)
        text = self._wordings.reworded(text.replace(" & ", " and "))
        numbering = r"(?:^|\s)\d+[.)]\s" if re.match(r"\s*1[.)]\s", text) else r"(?m)^\s*\d+[.)]\s"
        for piece in _PAUSE.split(re.sub(numbering, "\n", text)):
            if _PAUSE.fullmatch(piece):
                (self._commas if piece == "," else self._stops).add(len(self.words))
            self.words += [_SAME_AS.get(word, word) for word in words_in(piece)]
        for word in self.words:
            if word in snapshot.index.numbers and not is_known(word, self._lexicon):
                self._ids[word] = word
        if len(self.words) > 1 and self._is_a_stranger_acting(text, snapshot):
            self.words[0] = "someone"

    def _is_a_stranger_acting(self, text: str, snapshot: Snapshot) -> bool:
        """ "John removes the cube". Where there are people, a name that none has is a mistake."""
        name, verb = self.words[:2]
        known = name in self._wordings.words or name in self._ids or is_known(name, self._lexicon)
        peopled = Term(LABEL, PERSON) in snapshot.index.terms
        return not known and not peopled and text.lstrip()[:1].isupper() and verb in self._wordings.active

    def _token_for(self, found: re.Match[str]) -> str:
        token = f"entity{len(self._ids)}id"
        self._ids[token] = found[1]
        return f" {token} "

    def _chart(self, words: list[str]) -> Chart:
        # The tagger would take a word that it does not know for a noun, and would not guess past it.
        masked = ["single" if word in NEWNESS else word for word in words]
        tags: list[Tags] = []
        for start, found in enumerate(tag(masked, self._lexicon)):
            more = {category: dict(readings) for category, readings in found.items()}
            if words[start] in self._ids:
                more = {"Name": {start + 1: Match(0, None, BY_ID + self._ids[words[start]])}}
            for opening in dict.fromkeys((tuple(words[start : start + 1]), tuple(words[start : start + 2]))):
                for entry in self._wordings.lexicon.by_opening.get(opening, ()):
                    if tuple(words[start : start + len(entry.words)]) == entry.words:
                        reading = Match(entry.cost, None, entry.meaning)
                        more.setdefault(entry.category, {}).setdefault(start + len(entry.words), reading)
            tags.append(more)
        return Chart(words, tags, self._budget)

    def phrase(self, symbol: str) -> Any:
        """The meaning of the whole as one of the grammar's symbols, or None."""
        reading = self._chart(self.words).whole(symbol)
        return reading and reading.meaning()

    def definite_phrases(self) -> Iterator[NounPhrase]:
        """Those that "it" may point back to, the last first."""
        chart = self._chart(self.words)
        for start in reversed(range(len(self.words))):
            readings = chart.starting("Simple", start) if self.words[start] == "the" else {}
            for end in sorted(readings)[:1]:
                with suppress(NotUnderstoodError):
                    yield readings[end].meaning()

    def sentences(self) -> list[str]:
        """The steps as far as punctuation and "then" part them, for a reader that has no grammar."""
        text = " ".join(
            f". {word}" if place in self._stops else word for place, word in enumerate(self.words)
        )
        return [it.strip() for it in re.split(r"\. |\b(?:and )?(?:then|after that)\b", text) if it.strip()]

    def readings(self, *, of_goal: bool = False) -> list[list[Command]]:
        """The likeliest first. Raises `NoAnswerError`, naming the word at fault, if there is none.

        A goal may do without a verb: "cup in box".
        """
        known = self._wordings.words.union(self._ids) if self._ids else self._wordings.words
        mended = map(list, islice(respellings(self.words, self._lexicon, known), MAX_READINGS))
        reached = 0
        for words in (*mended, self.words):
            parse = Parse(words, self._chart(words), self._wordings, self._stops, self._commas, of_goal)
            if found := parse.commands():
                return found
            reached = parse.reached
        strangers = [word for word in self.words if word not in known and not is_known(word, self._lexicon)]
        example = 'try something like "put the cup in the box"'
        if self._wordings.active.keys().isdisjoint(self.words):
            example += ", or add the action to effects.actions_file"
        if strangers or reached < len(self.words):
            raise not_understood(
                f'I cannot place the word "{(strangers or self.words[reached:])[0]}"; {example}'
            )
        raise not_understood(
            f'it stops short at "{self.words[-1]}"; {example}'
            if self.words
            else f"it has no words; {example}"
        )
