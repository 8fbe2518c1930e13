"""Converts a dataclass to a message and back, by the fields that have the same name in both."""

from collections.abc import Callable
from dataclasses import is_dataclass
from enum import Enum
from types import NoneType
from typing import Any, Generic, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from ns_reasoner_interfaces import msg

from ns_reasoner_ros.nodes.messages.basics import FORMS, from_time, to_time
from ns_reasoner_ros.reasoning.answer import AssumptionKind, Cause

_T = TypeVar("_T")

_FOR_NEW_CODES: dict[type, Enum | None] = {Cause: None, AssumptionKind: AssumptionKind.UNSPECIFIED}
"""Later releases may add values to these, and this is what such a value is read as."""


class Codec(NamedTuple):
    """How one field is written into a message and read back. Each also takes the stamp of time 0."""

    write: Callable[[Any, float], Any]
    read: Callable[[Any, float], Any]


class Converter(Generic[_T]):
    """Between one dataclass and one type of message. `codecs` are for fields that follow no rule here.

    ROS has no None, so a `has_` flag stands beside such a field. Where none does, empty means None.
    """

    def __init__(self, value_type: type[_T], message_type: Any, **codecs: Codec) -> None:
        self._value_type, self._message_type = value_type, message_type
        self._codecs: dict[str, Codec] = {}
        self._optional: set[str] = set()
        ros_types = message_type.get_fields_and_field_types()
        for name, hint in get_type_hints(value_type).items():
            if name not in ros_types:
                continue
            if NoneType in get_args(hint):
                self._optional.add(name)
                hint = get_args(hint)[0]
            ros_type = ros_types[name].replace("ns_reasoner_interfaces/", "")
            self._codecs[name] = codecs.get(name) or _codec(hint, ros_type, message_type)
        self._flags = {name: f"has_{name}" for name in self._optional if f"has_{name}" in ros_types}

    def write(self, value: _T, origin: float = 0.0, /, **others: Any) -> Any:
        """The message, with `others` for the rest of its fields. The value's times count from `origin`."""
        fields = {}
        for name, codec in self._codecs.items():
            content = getattr(value, name)
            if content is not None or name not in self._optional:
                fields[name] = codec.write(content, origin)
                if name in self._flags:
                    fields[self._flags[name]] = True
        return self._message_type(**fields | others)

    def read(self, message: Any, origin: float = 0.0, /, **others: Any) -> _T:
        """The value, with `others` for the rest of its fields. Its times count from `origin`."""
        fields = {}
        for name, codec in self._codecs.items():
            is_none = name in self._optional and not getattr(message, self._flags.get(name, name))
            fields[name] = None if is_none else codec.read(getattr(message, name), origin)
        return self._value_type(**fields | others)


def _codec(hint: Any, ros_type: str, message_type: Any) -> Codec:
    if ros_type in FORMS:
        return _timeless(*FORMS[ros_type])
    if ros_type == "builtin_interfaces/Time":
        return Codec(lambda seconds, origin: to_time(origin + seconds), from_time)
    if ros_type.startswith("sequence<"):
        member = _codec(get_args(hint)[0], ros_type.removeprefix("sequence<")[:-1], message_type)
        collection = get_origin(hint)
        in_order = sorted if collection is frozenset else list
        return Codec(
            lambda values, origin: [member.write(value, origin) for value in in_order(values)],
            lambda messages, origin: collection(member.read(message, origin) for message in messages),
        )
    if isinstance(hint, type) and is_dataclass(hint):
        nested = Converter(hint, getattr(msg, ros_type))
        return Codec(nested.write, nested.read)
    if isinstance(hint, type) and issubclass(hint, Enum):
        return _enum_codec(hint, ros_type, message_type)
    return Codec(lambda value, _: value, lambda field, _: field)


def _enum_codec(enum: type[Enum], ros_type: str, message_type: Any) -> Codec:
    """A member is sent as its text, or else as the message's constant of the same name."""
    if ros_type == "string":
        return _timeless(lambda member: member.value, enum)
    holder, prefix = (msg.Answer, "CAUSE_") if enum is Cause else (message_type, "")
    codes = {member: getattr(holder, prefix + member.name) for member in enum}
    members = {code: member for member, code in codes.items()}
    return _timeless(codes.__getitem__, lambda code: members.get(code) or _FOR_NEW_CODES[enum])


def _timeless(write: Callable[[Any], Any], read: Callable[[Any], Any]) -> Codec:
    return Codec(lambda value, _: write(value), lambda field, _: read(field))
