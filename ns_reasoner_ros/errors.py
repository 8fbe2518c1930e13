"""The one base error."""

from pydantic import ValidationError


class ReasonerError(Exception):
    """Something that the user can put right. The message is one line: the cause, then the remedy."""


def describe_invalid(error: ValidationError) -> str:
    """Name the first field at fault, as in `entities.2.label: Field required`."""
    first, *others = error.errors()
    field = ".".join(str(part) for part in first["loc"])
    message = first["msg"].removeprefix("Value error, ")
    more = f" (and {len(others)} more)" if others else ""
    return f"{field}: {message}{more}" if field else f"{message}{more}"
