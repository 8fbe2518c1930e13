"""The predefined graph: a dependency parse, by spaCy."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.errors import ReasonerError

LABEL_BUCKETS = 256
_MODEL = "en_core_web_sm"


@cache
def pipeline() -> Any:
    """spaCy's English parser, loaded once."""
    try:
        import spacy

        return spacy.load(_MODEL, exclude=["tagger", "attribute_ruler", "lemmatizer", "ner"])
    except (ImportError, OSError) as error:
        raise ReasonerError(
            "The dependency graph needs spaCy and its English model. Run `pip install spacy` and "
            f"`python -m spacy download {_MODEL}`, or use the adaptive graph."
        ) from error


def dependencies(sentences: Iterable[Sequence[str]]) -> Iterator[NDArray[np.int64]]:
    """For each sentence a row for each word: its head's place, and the hashed label of that edge."""
    parser = pipeline()
    from spacy.tokens import Doc

    for parsed in parser.pipe(Doc(parser.vocab, list(words)) for words in sentences):
        yield np.array(
            [(token.head.i, zlib.crc32(token.dep_.encode()) % LABEL_BUCKETS) for token in parsed], np.int64
        )
