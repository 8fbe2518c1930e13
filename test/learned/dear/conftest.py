import pytest

from ns_reasoner_ros import Reasoner
from ns_reasoner_ros.effects.state import Atom, State
from ns_reasoner_ros.world.world import World


@pytest.fixture(scope="session")
def predict():
    """predict(state, text, folder) gives the state after a learned step, and the prediction."""

    def run(state, text, folder=""):
        world = World.of(
            state.entities.values(), [atom.as_fact() for atom in state.facts], frame_id=state.frame_id
        )
        reasoner = Reasoner({"effects": {"learned_only": True, "trained_model": str(folder)}}, world=world)
        prediction = reasoner.predict(text)
        if prediction.status.value != "ok":
            return None, prediction
        kept = (
            entity
            for entity in prediction.state.entities
            if entity.id != "robot" or "robot" in state.entities
        )
        atoms = (Atom(fact.subject, fact.predicate, fact.object) for fact in prediction.state.facts)
        return State({entity.id: entity for entity in kept}, dict.fromkeys(atoms, 1.0)), prediction

    return run
