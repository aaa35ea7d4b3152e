"""Mistakes that a user can put right, each told in one sentence."""

import re
import shlex
from collections.abc import Iterable
from difflib import get_close_matches


class UserError(ValueError):
    """A problem with the input. The command line prints it without a traceback.

    Examples
    --------
    >>> try:
    ...     mda.method("KATZHMAD")
    ... except mda.UserError as error:
    ...     print(error)
    Unknown method 'KATZHMAD'; did you mean 'KATZHMDA'?
    """


class DataUnavailable(UserError):
    """A public table is neither on disk nor within reach."""


NEAR = 0.8  # how alike two names must be, for one to be offered in place of the other


def closest(name: object, choices: Iterable[str], cutoff: float = 0.0) -> str | None:
    """The choice most like `name`, preferring one that contains it."""
    folded = {choice.casefold(): choice for choice in choices}
    wanted = str(name).casefold()
    containing = sorted((choice for choice in folded if len(wanted) > 3 and wanted in choice), key=len)
    found = (
        get_close_matches(wanted, folded, 1, max(cutoff, 0.85))
        or (containing if not cutoff else [])
        or get_close_matches(wanted, folded, 1, cutoff)
    )
    return folded[found[0]] if found else None


def unknown(kind: str, name: object, choices: Iterable[str]) -> UserError:
    """The error for a name that is not among `choices`."""
    nearest = closest(name, choices)
    return UserError(f"Unknown {kind} {name!r}" + (f"; did you mean {nearest!r}?" if nearest else "."))


def choose(kind: str, name: object, choices: Iterable[str]) -> str:
    """The choice that `name` spells, in any case."""
    folded = {choice.casefold(): choice for choice in choices}
    if str(name).casefold() not in folded:
        raise unknown(kind, name, folded.values())
    return folded[str(name).casefold()]


def whole_number(name: str, value: object, least: int) -> int:
    """`value`, if it is an integer of at least `least`."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise UserError(f"{name} must be a whole number of {least} or more, not {value!r}.")
    return value.__index__()


def how(option: str, value: str) -> str:
    """An option of the reader, as it is written in Python and on the command line."""
    return f"{option}={value!r} (on the command line, {shlex.quote(f'FILE::{option}={value}')})"


def without_command_line(message: object) -> str:
    """A message for a widget, whose reader has no use for a command's options."""
    return re.sub(r" \(on the command line, ('.*?'|[^)]*)\)", "", str(message))
