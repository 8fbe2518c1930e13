"""The log odds that a difference is a whole thing that a hand could carry, and not a shadow or a scrap."""

import numpy as np

from ns_reasoner_ros.perception.recognition.describer import CropScores
from ns_reasoner_ros.perception.tracking.differences import Difference
from ns_reasoner_ros.perception.vocabulary import Vocabulary

_EXPECTED = 2.5
_NO_THING_HANDICAP = 4.0
"""Even a bare wall looks more like some label than like a wall, but by less than this."""
_MOST_FOR_A_LOOK = 3.0


def by_shape(difference: Difference, *, is_expected: bool) -> float:
    """The log odds from its shape. With `is_expected`, a known thing lay there or is in a hand."""
    solidity = difference.area / difference.rect.area
    return (
        _EXPECTED * is_expected
        + 4 * (abs(difference.arrival) - 0.3)
        + 5 * (difference.novelty - 0.5)
        + 5 * min(solidity - 0.5, 0)
        + 40 * min(difference.sharpness - 0.1, 0)
        - 4 * difference.contact
    )


def by_look(crop_scores: CropScores, vocabulary: Vocabulary) -> float:
    """The log odds from its crop: how far the best portable label beats all else."""
    portable = ~vocabulary.having("fixed")
    carried = max(float(crop_scores.labels[portable].max(initial=-np.inf)), crop_scores.other_thing)
    rival = max(
        float(crop_scores.labels[~portable].max(initial=-np.inf)), crop_scores.no_thing + _NO_THING_HANDICAP
    )
    return min(carried - rival, _MOST_FOR_A_LOOK)
