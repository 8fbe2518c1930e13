"""Eating and drinking: the joints say that a hand is at the mouth, and SigLIP says what for."""

from ns_reasoner_ros.perception.actions.ledger import Ledger, action
from ns_reasoner_ros.perception.actions.trail import Trail
from ns_reasoner_ros.perception.scene import Scene, ThingTrack

AT_MOUTH_TRUNKS = 0.35
"""A fingertip this near the mouth is at it. Higher counts a book or a jar held before the chest."""

_FINGER_FOOD_TRUNKS = 0.22
"""A cup or a bottle keeps the fingers further from the mouth than this."""
_BOTTLE_TRUNKS = 0.5
_CUE_LAG_SEC = 1.25
"""Cues come about once a second, and a little after the frame that they describe."""
_LINGER_SEC = 2.5
_HAND_ODDS = 20.0
"""A hand at the mouth is a few pixels of a whole body, so SigLIP alone makes far too little of it."""
_NO_JOINTS_ODDS = 0.5


def note_meals(ledger: Ledger, scene: Scene, name: str, trail: Trail) -> None:
    """Records that a person eats or drinks, if their last seconds show it."""
    now = trail.now
    if "eating" not in now.cues or trail.is_headless:
        return
    recent = trail.since(now.stamp - _CUE_LAG_SEC)
    hands = [(moment.stamp, moment.skeleton.hand_to_mouth) for moment in recent if moment.skeleton]
    touches = [stamp for stamp, gap in hands if gap <= AT_MOUTH_TRUNKS]
    if hands and not touches and hands[-1][1] > _BOTTLE_TRUNKS:
        return
    cup, food = (_held(scene, name, trait) for trait in ("drink", "food"))
    drink = 0.95 * now.cues["drinking"] ** (1 if touches else 2 if cup else 3)
    odds = _HAND_ODDS if touches else _NO_JOINTS_ODDS
    nothing = now.cues["nothing at mouth"]
    eating = 1 - nothing - now.cues["drinking"]
    eat = odds * eating / (odds * (1 - nothing) + nothing) * (0.95 if food else 0.85)
    if any(gap <= _FINGER_FOOD_TRUNKS for _, gap in hands) and not cup:
        eat, drink = max(eat, 0.7 * drink), 0.5 * drink
    for verb, confidence, thing in (("eat", eat, food), ("drink", drink, cup)):
        if confidence >= 0.3:
            claim = action(name, verb, thing.entity.id if thing else None, confidence)
            ledger.sustain(claim, now.stamp, start=min(touches, default=None), linger_sec=_LINGER_SEC)


def _held(scene: Scene, name: str, trait: str) -> ThingTrack | None:
    held = {
        relation.object
        for relation in scene.relations
        if relation.predicate == "holding" and relation.subject == name
    }
    things = (thing for thing in scene.things if thing.entity.id in held and trait in thing.traits)
    return max(things, key=lambda thing: thing.entity.confidence, default=None)
