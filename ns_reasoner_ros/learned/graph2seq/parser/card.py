"""What a trained parser's two files say about themselves."""

import math
from typing import Literal

from ns_reasoner_ros.inference.model_file import ModelCard

ENCODER, DECODER = PARTS = "parser_encoder", "parser_decoder"
MAX_TOKENS, MAX_SLOTS = 384, 320
"""The tables have spare rows, for the words and operations of a user's programs."""

Graph = Literal["adaptive", "dependency", "none"]


class Card(ModelCard):
    """A trained parser's graph, vocabularies and calibration."""

    graph: Graph
    words: list[str]
    """Those whose features are in the encoder. The first is blank, and stands for any other."""
    tokens: list[str]
    slots: list[str]
    framing: list[str]
    """Words that a program may express without copying them, the commonest first."""
    calibration: tuple[float, float] = (1.0, 0.0)
    """A scale and a shift of the log odds, fitted on wording that the network was not trained on."""

    def confidence(self, probability: float) -> float:
        scale, shift = self.calibration
        return 1 / (1 + math.exp(-scale * log_odds(probability) - shift))


def log_odds(probability: float) -> float:
    """The logit, kept finite."""
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))
