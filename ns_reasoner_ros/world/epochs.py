"""Forgetting in the earlier epochs, which only the memory file holds."""

import json
import sqlite3

from ns_reasoner_ros.world.facts import PERSON


def drop_epoch(database: sqlite3.Connection, epoch: int) -> None:
    for table in ("epochs", "entities", "facts", "samples"):
        database.execute(f"DELETE FROM {table} WHERE epoch = ?", (epoch,))


def forget_details_of(database: sqlite3.Connection, epoch: int) -> None:
    """Persons' embeddings, and all sightings but each entity's last."""
    changes = database.total_changes
    entities = database.execute("SELECT id, content FROM entities WHERE epoch = ?", (epoch,))
    persons = [(epoch, name) for name, text in entities if json.loads(text)["label"] == PERSON]
    database.executemany(
        "DELETE FROM samples WHERE epoch = ? AND series = 'embeddings' AND owner = ?", persons
    )
    lasts = database.execute(
        "SELECT epoch, owner, max(time) FROM samples WHERE epoch = ? AND series = 'sightings' GROUP BY owner",
        (epoch,),
    ).fetchall()
    database.executemany(
        "DELETE FROM samples WHERE epoch = ? AND series = 'sightings' AND owner = ? AND time < ?", lasts
    )
    if database.total_changes > changes:
        header = database.execute("SELECT length_sec, content FROM epochs WHERE epoch = ?", (epoch,))
        length_sec, text = header.fetchone()
        content = json.dumps({**json.loads(text), "details_forgotten_until": length_sec})
        database.execute("UPDATE epochs SET content = ? WHERE epoch = ?", (content, epoch))
