"""A camera that falls silent while others go on: its facts end, and its things are out of view."""

from dataclasses import replace

from ns_reasoner_ros.world.contents import Contents
from ns_reasoner_ros.world.coverage import UNPLUGGED_SEC
from ns_reasoner_ros.world.facts import OUT_OF_VIEW, PERSON, PRESENT, UNPLUGGED, Fact, FactKind


def follow_cameras(contents: Contents, heard: str) -> None:
    """After an update from the camera `heard`, note which cameras have fallen silent or come back."""
    coverage = contents.coverage
    contents.heard_at[heard] = latest = coverage.latest
    if heard in contents.unplugged:
        contents.unplugged.remove(heard)
        end_spells_unseen(contents, coverage.cameras[heard].stamp, heard)
    for name, camera in coverage.cameras.items():
        is_silent = latest - contents.heard_at.get(name, camera.stamp) > UNPLUGGED_SEC
        if is_silent and name not in contents.unplugged and coverage.is_unplugged(camera):
            _unplug(contents, name)


def end_spells_unseen(contents: Contents, time: float, camera: str | None = None) -> None:
    """End the facts that say that a silent camera's things are out of view, or those of all cameras."""
    for fact, _ in contents.facts.going():
        if fact.source == UNPLUGGED and (camera is None or fact.id.startswith(_prefix(camera))):
            contents.put_fact(replace(fact, end=max(time, fact.start or 0.0)), None)


def _prefix(camera: str) -> str:
    return f"{UNPLUGGED} {camera} "


def _unplug(contents: Contents, camera: str) -> None:
    contents.unplugged.add(camera)
    since = contents.coverage.cameras[camera].watched_until
    for fact, seen_by in contents.facts.going():
        entity = contents.entities.get(fact.subject)
        # A person does not stay put, and one who was out of view for good would leave every "no" in doubt.
        if seen_by == camera and fact.predicate == PRESENT and entity and entity.label != PERSON:
            name = f"{_prefix(camera)}{since} {entity.id}"
            spell = Fact(name, FactKind.STATE, entity.id, OUT_OF_VIEW, start=since, source=UNPLUGGED)
            contents.put_fact(spell, None)
    contents.end_facts_of(camera)
