"""How a method declares its paper and its parameters."""

from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from mdalib.errors import UserError


@dataclass(frozen=True)
class Paper:
    authors: str
    year: int
    venue: str

    def __str__(self) -> str:
        return f"{self.authors} {self.year}, {self.venue}"


@dataclass(frozen=True)
class Range:
    """The values that a parameter may take. Checks, sliders and tuning all read it."""

    default: float
    low: float
    high: float
    log: bool
    about: str
    tune: bool

    @property
    def whole(self) -> bool:
        return isinstance(self.default, int)

    def checked(self, name: str, value: Any) -> float:
        """`value` in the parameter's type, or an error that gives the nearest valid one."""
        allowed = f"{name} must be {'a whole number' if self.whole else 'a number'} from {self.low:g} to {self.high:g}"
        if isinstance(value, bool) or not isinstance(value, Real) or np.isnan(float(value)):
            raise UserError(f"{allowed}, not {value!r}; its default is {self.default:g}.")
        nearest = self.nearest(float(value))
        if nearest != value:
            raise UserError(f"{allowed}, not {value}; the nearest valid value is {nearest:g}.")
        return nearest

    def nearest(self, value: float) -> float:
        inside = min(max(value, self.low), self.high)
        return round(inside) if self.whole else float(inside)

    def at(self, share: float) -> float:
        """The value that lies this share of the way from `low` to `high`, to three digits."""
        value = self.low * (self.high / self.low) ** share if self.log else self.low + (self.high - self.low) * share
        return self.nearest(float(f"{value:.3g}"))


def parameter(default: Any, between: tuple[float, float], about: str = "", log: bool = False, tune: bool = True) -> Any:
    """Declare a method's numeric parameter. Its checks, slider, tuning and help all follow from this.

    Parameters
    ----------
    default : object
        An `int` makes it a whole number.
    between : tuple
        The lowest and the highest value.
    about : str, optional
        What it does, in a few words.
    log : bool, default False
        Whether to step through it by ratios.
    tune : bool, default True
        False keeps it out of searches.

    Returns
    -------
    dataclasses.Field
        For the class of a method.

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True)
    ... class Scaled(mda.Method, listed=False):
    ...     weight: float = mda.parameter(0.5, between=(0, 1), about="weight of the vote")
    >>> Scaled().weight
    0.5
    """
    return field(default=default, metadata={"range": Range(default, *between, log, about, tune)})
