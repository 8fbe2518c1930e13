"""Checks of procedures."""

from ns_reasoner_interfaces import msg

from ns_reasoner_ros.nodes.messages.basics import from_time, to_time
from ns_reasoner_ros.nodes.messages.converter import Converter
from ns_reasoner_ros.procedures.results import ProcedureCheck


def to_check(check: ProcedureCheck, origin: float) -> msg.ProcedureCheck:
    """The message for a check whose times count from `origin`."""
    return _CHECK.write(check, origin, time_origin=to_time(origin))


def from_check(message: msg.ProcedureCheck) -> ProcedureCheck:
    """The check that a message carries."""
    return _CHECK.read(message, from_time(message.time_origin))


_CHECK = Converter(ProcedureCheck, msg.ProcedureCheck)
