"""How much of each experiment a notebook runs. It stands alone so that a batch run can check it without plotting."""

from mdalib.errors import choose

EFFORTS = ("quick", "normal", "full")


def checked_effort(effort: object) -> str:
    return choose("effort", effort, EFFORTS)
