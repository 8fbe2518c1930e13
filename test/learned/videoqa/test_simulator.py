from ns_reasoner_ros.learned.videoqa.training.comparison import held_out_episodes, score_parser
from ns_reasoner_ros.learned.videoqa.training.simulator.episodes import simulate
from ns_reasoner_ros.learned.videoqa.training.simulator.scenario import PREDICATES, VERBS
from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.settings import ActionSettings


def test_a_seed_decides_an_episode():
    assert simulate("one", 8.0) == simulate("one", 8.0) != simulate("two", 8.0)


def test_episodes_have_every_word_and_condition():
    episodes = held_out_episodes(20)
    facts = [fact for episode in episodes for fact in episode.facts]
    assert {fact.predicate for fact in facts} == {*VERBS, *PREDICATES}
    assert all(fact.start < fact.end for fact in facts)
    things = (thing for episode in episodes for scene in episode.scenes for thing in scene.things)
    assert {thing.condition for thing in things} == set(Condition)


def test_changes_are_reported_after_they_end_and_bodies_have_joints():
    scenes = [scene for episode in held_out_episodes(20) for scene in episode.scenes]
    changes = [(change, scene.stamp) for scene in scenes for change in scene.changes]
    assert {change.verb for change, _ in changes} == {"take", "put down", "move", "open", "close"}
    assert all(change.start <= change.end <= stamp + 1e-3 for change, stamp in changes)
    persons = [person for scene in scenes for person in scene.persons]
    assert {(len(person.joints), person.has_body) for person in persons} == {
        (33, True),
        (0, True),
        (0, False),
    }
    assert any(person.is_hidden for person in persons)


def test_the_shipped_networks_parse_episodes_that_they_never_saw():
    scores = score_parser(ActionSettings(learned="both"), held_out_episodes(4))
    assert min(scores[word] for word in ("holding", "take", "put down", "walk")) > 0.5, scores
