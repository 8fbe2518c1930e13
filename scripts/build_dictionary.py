"""Writes the two dictionary files in config/. Debian's wordnet-base has WordNet 3.0. Without the folder,
only the forms are written anew.

    python scripts/build_dictionary.py /usr/share/wordnet

A line of dictionary.tsv.gz is a word, its lineage as a noun, and "v" if it is a verb for something visible.
A lineage numbers the word's commonest visible senses and all that they are kinds of. It is empty if no camera
could see one.

A line of dictionary_forms.tsv.gz is a word and the fields of `reasoning.dictionary.Forms`. They are
LemmInflect's, stored because it takes a third of a second to load its own tables.
"""

import gzip
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import lemminflect
from lemminflect.core.InflectionRules import InflectionRules

from ns_reasoner_ros.reasoning.dictionary import Forms, look_up
from ns_reasoner_ros.reasoning.inflection import known_verbs
from ns_reasoner_ros.reasoning.words import known_nouns

SENSES_FILE = Path(__file__).parents[1] / "config" / "dictionary.tsv.gz"
FORMS_FILE = SENSES_FILE.with_name("dictionary_forms.tsv.gz")
PARTS = {"noun": "1", "verb": "2", "adj": "3", "adv": "4"}
# WordNet's lexicographer files. Persons are left out, as a camera cannot tell a plumber from a brother.
VISIBLE_FILES = {
    "noun": {5, 6, 8, 13, 17, 20, 25, 27},  # animal, artifact, body, food, object, plant, shape, substance
    "verb": {29, 30, 34, 35, 36, 38},  # body, change, consumption, contact, creation, motion
}
# Senses, as a word and its rank, that override their file for all that is a kind of them.
VISIBLE = {
    "noun": "food 1, animal 1, plant 2, document 1, publication 1, sign 2, card 2, label 4, receipt 2, "
    "ticket 1, tag 1, sheet 2, mail 1, coin 1, bill 3, container 1",
    "verb": "gesticulate 1, look 1, photograph 1, label 2",
}
INVISIBLE = {
    "noun": "celestial_body 1, universe 1, microorganism 1, gas 2, vitamin 1, land 4, "
    "body_of_water 1, system 1, medium 1",
    "verb": "create_mentally 1, create_by_mental_act 1, happen 1, become 1, cause 1, suffer 2",
}
# What WordNet holds to be a kind of another, and nobody else does.
NOT_KINDS = {"noun": [("wheeled_vehicle 1", "container 1"), ("spoon 1", "container 1")], "verb": []}
MIN_VISIBLE_SHARE = {"noun": 0.12, "verb": 0.15}
"""Of a word's uses. Most verbs of the mind have some sense in the body, as "follow" has."""
MAX_SENSES = 2
"""A papaya is a tree before it is a fruit."""
PLURAL_ONLY = (
    "clothes data dice glasses goggles groceries headphones jeans pants pliers scissors shears "
    "shorts tongs trousers tweezers"
)
"""These do not mean several of the word without its "s"."""
PREFERRED = {
    "NNS": {"person": "people ppl", "beef": "beefs", "zucchini": "zucchinis"},
    "VBD": {"fit": "fitted", "knit": "knitted"},
    "VBN": {"blend": "blended", "dial": "dialed", "knit": "knitted", "lean": "leaned", "lie": "lain"}
    | {"light": "lit", "saw": "sawed", "wake": "woken", "wet": "wetted"},
    "VBG": {"sting": "stinging"},
}
"""By Penn tag, where LemmInflect's first spelling is not the everyday one."""
VERB_TAGS = {"third_person": "VBZ", "past": "VBD", "participle": "VBN", "gerund": "VBG"}
_WORD = re.compile(r"[a-z]{2,16}(_[a-z]{2,16})?")


class Sense(NamedTuple):
    """One of WordNet's senses."""

    file: int
    parents: list[int]
    spellings: set[str]


def rows(path: Path) -> Iterator[list[str]]:
    """The fields of each line of a WordNet file, after its licence."""
    return (line.split() for line in path.read_text(encoding="ascii").splitlines() if line[0] != " ")


def read_senses(path: Path) -> dict[int, Sense]:
    """The senses in a WordNet data file, by number."""
    senses = {}
    for row in rows(path):
        pointers = row[: row.index("|")]
        parents = [int(pointers[place + 1]) for place, field in enumerate(pointers) if field == "@"]
        spellings = set(row[4 : 4 + 2 * int(row[3], 16) : 2])
        senses[int(row[0])] = Sense(int(row[1]), parents, spellings)
    return senses


def read_index(path: Path) -> dict[str, list[int]]:
    """Each word's senses, the commonest first."""
    return {row[0]: [int(sense) for sense in row[-int(row[2]) :]] for row in rows(path)}


def lineages(folder: Path, part: str) -> dict[str, list[int]]:
    """The lineage of each visible "noun" or "verb"."""
    senses, index = read_senses(folder / f"data.{part}"), read_index(folder / f"index.{part}")
    uses = {
        (key.partition("%")[0], int(rank) - 1): int(count)
        for key, rank, count in rows(folder / "cntlist.rev")
        if key.partition("%")[2][0] == PARTS[part]
    }

    def named(text: str) -> int:
        word, rank = text.split()
        return index[word][int(rank) - 1]

    for kind, other in NOT_KINDS[part]:
        senses[named(kind)].parents.remove(named(other))
    verdicts = {named(name): True for name in VISIBLE[part].split(",")}
    verdicts |= {named(name): False for name in INVISIBLE[part].split(",")}

    def lineage(sense: int) -> list[int]:
        found = [sense]
        for kind in found:
            found += [parent for parent in senses[kind].parents if parent not in found]
        return found

    def is_visible(sense: int) -> bool:
        overrides = (verdicts[kind] for kind in lineage(sense) if kind in verdicts)
        return next(overrides, senses[sense].file in VISIBLE_FILES[part])

    found = {}
    for word, ranked in index.items():
        # A sense that the corpus never met gets a share by its rank. Proper names get none.
        weights = {
            sense: uses.get((word, rank), 0) + 1 / (rank + 1)
            for rank, sense in enumerate(ranked)
            if word in senses[sense].spellings
        }
        visible = [sense for sense in weights if is_visible(sense)]
        if visible and sum(map(weights.get, visible)) >= MIN_VISIBLE_SHARE[part] * sum(weights.values()):
            kin = (kind for sense in visible[:MAX_SENSES] for kind in lineage(sense))
            found[word] = list(dict.fromkeys(filter(is_visible, kin)))
    return found


def write(path: Path, lines: Iterable[Sequence[str]]) -> None:
    """Write lines of fields, with a line break before the first and after the last."""
    text = "".join("\n" + "\t".join(fields) for fields in lines) + "\n"
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def write_senses(folder: Path) -> None:
    """Write dictionary.tsv.gz."""
    nouns, verbs = lineages(folder, "noun"), lineages(folder, "verb")
    single = {word for part in PARTS for word in read_index(folder / f"index.{part}") if "_" not in word}
    irregular = {row[0] for row in rows(folder / "verb.exc") if "_" not in row[0]}
    words = sorted(
        (word.replace("_", " "), word) for word in {*single, *irregular, *nouns} if _WORD.fullmatch(word)
    )
    # The commonest get the shortest numbers.
    counts = Counter(sense for word in sorted(nouns) for sense in nouns[word])
    numbers = {sense: f"{number:x}" for number, (sense, _) in enumerate(counts.most_common())}
    lines = (
        (spelt, " ".join(numbers[sense] for sense in nouns.get(word, ())), "v" * (word in verbs))
        for spelt, word in words
    )
    write(SENSES_FILE, lines)


def words_of(part: str) -> list[str]:
    """Every "NOUN" or "VERB" of the lexicon, of LemmInflect's tables, and of WordNet's visible words."""
    if part == "NOUN":
        words = {noun.split()[-1] for noun in known_nouns()} | set(PLURAL_ONLY.split())
    else:
        words = {verb.split()[0] for verb in known_verbs()} | {"be"}
    for line in gzip.decompress(SENSES_FILE.read_bytes()).decode().strip("\n").split("\n"):
        word, lineage, is_verb = line.split("\t")
        if lineage if part == "NOUN" else is_verb:
            words.add(word)
    tables = gzip.decompress(Path(lemminflect.config.inflection_lu_fn).read_bytes()).decode()
    words.update(re.findall(rf"^(\w+),{part.lower()},", tables, re.MULTILINE))
    return sorted(word for word in words if re.fullmatch("[a-z]{2,}", word))


def spellings(word: str, tag: str) -> list[str]:
    """The right spellings of one form of a word, the usual one first."""
    if tag == "NNS" and word in PLURAL_ONLY.split():
        return [word]
    found = lemminflect.getInflection(word, tag, inflect_oov=False)
    if tag == "NNS" and not found:
        is_plural = word.endswith("s") and lemminflect.getAllLemmasOOV(word, "NOUN")["NOUN"] != (word,)
        found = [word] if is_plural else InflectionRules.buildRegNoun(word)
    found = (*PREFERRED.get(tag, {}).get(word, "").split(), *(found or lemminflect.getInflection(word, tag)))
    return [spelling for spelling in found if spelling.isalpha()] or [word]


def can_be_seen(word: str, part: str) -> bool:
    """Whether WordNet has it as a "NOUN" or "VERB" for something visible."""
    senses = look_up(word)
    return bool(senses and (senses.noun if part == "NOUN" else senses.is_visible_verb))


def likeliest(form: str, lemmas: list[str], part: str) -> str:
    """Of the words that have this form: "leaves" are of "leaf" before they are of "leave"."""
    known = known_nouns() if part == "NOUN" else known_verbs()
    ranked = [*lemminflect.getAllLemmas(form, part).get(part, ()), *lemmas]

    def rank(lemma: str) -> tuple[bool, bool, int]:
        return lemma not in known, not can_be_seen(lemma, part), ranked.index(lemma)

    return min(lemmas, key=rank)


def add_nouns(table: defaultdict[str, dict[str, list[str]]]) -> None:
    """Add each noun's plurals, and each plural's singular."""
    singulars = defaultdict(list)
    for noun in words_of("NOUN"):
        plurals = spellings(noun, "NNS")
        # People also write "sheeps".
        plurals += [] if noun.endswith("s") else InflectionRules.buildRegNoun(noun)
        table[noun]["plural"] = plurals
        for form in set(plurals) - {noun}:
            singulars[form].append(noun)
    for form, nouns in singulars.items():
        # A "lens" has a plural of its own, and so is not several of "len".
        own_plural = lemminflect.getAllInflections(form, "NOUN").get("NNS", (form,))[0]
        is_preferred = any(form in plurals.split() for plurals in PREFERRED["NNS"].values())
        one = likeliest(form, nouns, "NOUN")
        # "Leftovers" can be seen, but a "leftover" cannot.
        is_other_word = can_be_seen(form, "NOUN") and not (can_be_seen(one, "NOUN") or one in known_nouns())
        if form in PLURAL_ONLY.split() or (is_other_word and form.endswith("s") and own_plural == form):
            table[form]["plural"] = [form]
        elif own_plural == form or is_preferred:
            table[form]["singular"] = [one]


def add_verbs(table: defaultdict[str, dict[str, list[str]]]) -> None:
    """Add each verb's forms, and each form's verb unless it is a verb itself."""
    verbs, bases = words_of("VERB"), defaultdict(list)
    for verb in verbs:
        for name, tag in VERB_TAGS.items():
            table[verb][name] = spellings(verb, tag)
            for form in table[verb][name]:
                bases[form].append(verb)
        table[verb]["past"] += lemminflect.getAllInflectionsOOV(verb, "VERB")["VBD"]  # As in "eated".
    for form in bases.keys() - set(verbs):
        table[form]["base"] = [likeliest(form, bases[form], "VERB")]


def write_forms() -> None:
    """Write dictionary_forms.tsv.gz."""
    table: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
    add_nouns(table)
    add_verbs(table)
    lines = (
        (word, *(" ".join(dict.fromkeys(forms.get(name, ()))) for name in Forms._fields))
        for word, forms in sorted(table.items())
    )
    write(FORMS_FILE, lines)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        write_senses(Path(sys.argv[1]))
    write_forms()
