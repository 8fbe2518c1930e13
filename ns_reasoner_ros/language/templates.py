"""Wordings such as "(put|place) {thing} [down] on {support}"."""

import re

from ns_reasoner_ros.reasoning.inflection import plain

SLOT = "{"
"""Starts the item that stands for a slot."""

_MAX_SPELLINGS = 20_000
_CLOSERS = {"(": ")", "[": "]"}


def spellings(template: str) -> list[tuple[str, ...]]:
    """Every row of words and slots that it allows, the plainest first. Raises `ValueError`."""
    tokens = re.findall(r"\{[^{}]*\}|[()\[\]|{}]|[^\s()\[\]|{}]+", template)[::-1]
    found = _choice(tokens, template)
    if tokens:
        raise ValueError(f'"{template}" has a "{tokens[-1]}" too many')
    return found


def _choice(tokens: list[str], template: str) -> list[tuple[str, ...]]:
    done: list[tuple[str, ...]] = []
    rows: list[tuple[str, ...]] = [()]
    while tokens and tokens[-1] not in _CLOSERS.values():
        token = tokens.pop()
        if token == "|":
            done, rows = done + rows, [()]
            continue
        if token in _CLOSERS:
            options = [*([()] if token == "[" else []), *_choice(tokens, template)]
            if not tokens or tokens.pop() != _CLOSERS[token]:
                raise ValueError(f'"{template}" lacks a "{_CLOSERS[token]}"')
        elif token[0] in "{}":
            if not re.fullmatch(r"\{[a-z]+\}", token):
                raise ValueError(f'in "{template}", name a participant by one lower-case word in braces')
            options = [(token[:-1],)]
        else:
            options = [tuple(plain(token).split())]
        if len(done) + len(rows) * len(options) > _MAX_SPELLINGS:
            raise ValueError(f'"{template}" has over {_MAX_SPELLINGS} spellings; split it')
        rows = [row + option for row in rows for option in options]
    return done + rows
