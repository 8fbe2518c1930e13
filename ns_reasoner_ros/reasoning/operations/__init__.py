"""Every operation of the program language. Importing a module registers its operations."""

from ns_reasoner_ros.reasoning.operations import (  # noqa: F401
    attributes,
    events,
    logic,
    order,
    participants,
    picks,
    quantities,
    scopes,
    space,
    things,
    whereabouts,
)
