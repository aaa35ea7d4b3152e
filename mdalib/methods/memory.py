"""How much memory a fit needs, and the refusal of one that needs too much."""

import os
from dataclasses import dataclass

from mdalib.errors import UserError

BASE_GB = 0.4  # Python, the libraries and the records


class TooLarge(UserError):
    """A fit would need more memory than is allowed."""


@dataclass(frozen=True)
class Memory:
    """The arrays alive at the peak of a fit: those shaped like the two `similarities`, and like `known`."""

    similarities: float = 1
    like_known: float = 6

    def gigabytes(self, diseases: int, microbes: int, distinct: int) -> float:
        """`distinct` is the number of microbes that are left once the interchangeable ones are merged."""
        working = self.similarities * (diseases**2 + distinct**2) + self.like_known * diseases * distinct
        return 8e-9 * (working + diseases * microbes)


def check(name: str, gigabytes: float, diseases: int, microbes: int) -> None:
    """Refuse a fit that would pass `MDALIB_MEMORY_GB`, before any of it is taken."""
    needed, allowed = BASE_GB + gigabytes, float(os.environ.get("MDALIB_MEMORY_GB") or 8)
    if needed > allowed:
        raise TooLarge(
            f"{name} would need about {needed:.1f} GB for {diseases:,} diseases x {microbes:,} microbes, "
            f"past the limit of {allowed:g} GB; use fewer microbes, or raise MDALIB_MEMORY_GB."
        )
