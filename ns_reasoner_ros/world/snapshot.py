"""The World at one moment, which any thread may read while updates go on."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from ns_reasoner_ros.world.coverage import Coverage
from ns_reasoner_ros.world.entity_table import NOBODY, EntityIndex, EntityTable
from ns_reasoner_ros.world.fact_table import ColumnWriter, FactColumns
from ns_reasoner_ros.world.facts import Appearance, Entity, Fact, Sighting, Told, Viewpoint, restricted_to


@dataclass(frozen=True, slots=True, eq=False)
class Snapshot:
    """The World at one moment. Its lists of samples are in order of time, and may gain later ones."""

    index: EntityIndex
    columns: FactColumns
    coverage: Coverage
    sightings: Mapping[str, Sequence[Sighting]]
    """By entity id."""
    appearances: Mapping[str, Sequence[Appearance]]
    """By entity id."""
    viewpoints: Mapping[str, Sequence[Viewpoint]]
    """By camera."""
    marks: Mapping[str, float]
    time_origin: float | None
    frame_id: str | None
    told: Mapping[str, Told]
    """By entity id. The entities in `index` already have it worked in."""
    epoch: int

    def entity(self, entity_id: str) -> Entity | None:
        return self.index.by_number[self.index.numbers.get(entity_id, NOBODY)]

    def entities(self) -> list[Entity]:
        return [entity for entity in self.index.by_number if entity]

    def viewpoint_of(self, sighting: Sighting) -> Viewpoint | None:
        viewpoints = self.viewpoints.get(sighting.camera, ())
        known = bisect_right(viewpoints, sighting.time, key=attrgetter("time"))
        return viewpoints[known - 1] if known else None

    def facts(self) -> list[Fact]:
        return [fact for fact, _ in self.facts_with_cameras()]

    def facts_with_cameras(self) -> list[tuple[Fact, str | None]]:
        """The current facts, less what they say of entities that the World does not hold."""
        columns, cameras = self.columns, self.columns.camera_names
        facts = ((restricted_to(columns.facts[row], self.entity), row) for row in columns.current_rows())
        return [(fact, cameras[columns.camera[row]]) for fact, row in facts if fact]

    def with_changes(
        self,
        moment: float,
        *,
        facts: Iterable[Fact] = (),
        ends: Mapping[int, float] | None = None,
        entities: Sequence[Entity] = (),
        sightings: Mapping[str, Sequence[Sighting]] | None = None,
    ) -> "Snapshot":
        """Another snapshot, in which the past up to `moment` is followed by these changes.

        `ends` gives rows of `columns` the time by which they end. Facts are added whatever their ids.
        Entities, and each entity's sightings, replace those of the same id.
        """
        index, old = self.index, self.columns
        if entities:
            table = EntityTable(index)
            for entity in entities:
                table.put(entity)
            index = table.freeze()
        end = old.end.copy() if ends else old.end
        for row, time in (ends or {}).items():
            end[row] = min(end[row], time)
        # What truly came after the moment would not have followed the changes.
        past = [rows[old.start[rows] <= moment] for rows in old.by_predicate]
        writer = ColumnWriter(index.number, replace(old, end=end, by_predicate=past))
        for fact in facts:
            writer.append(fact, None)
        sightings = {**self.sightings, **(sightings or {})}
        return replace(self, index=index, columns=writer.freeze(), sightings=sightings)
