"""Which group is the patients, and so which sign means "raised in patients"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from mdalib import text
from mdalib.errors import UserError, how
from mdalib.names import diseases

_CONTROLS = re.compile(
    r"(?i)(healthy|controls?|ctrls?|ctl|ctr|con|hcs?|nc|normal|lean|unaffected|0|false|no|neg|negative|absent)"
    r"([\W_]?(controls?|donors?|subjects?|group))?"
)
_CASES = re.compile(
    r"(?i)(cases?|patients?|diseased?|affected|unhealthy|abnormal|tumou?r|cancer|lesional|obese|diabetic|infected"
    r"|1|true|yes|pos|positive|present)([\W_]?group)?"
)
_DENIED = re.compile(r"(?i)(?:non|not|no|without)[\W_]?(?P<after>.+)|(?P<before>.+?)[\W_]?(?:[-−–]|neg|negative|free)")
_AFFIRMED = re.compile(r"(?i)(.+?)[\W_]?(?:\+|pos|positive|patients?)")
_HEALTH = re.compile(r"(?i)health|control|normal")
_ANSWERS = ("0", "1", "true", "false", "yes", "no", "pos", "neg", "positive", "negative", "present", "absent")


class UnclearGroups(UserError):
    """The table does not say which of its `groups` are the patients."""

    def __init__(self, message: str, groups: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.groups = list(groups)


def side_of(group: str) -> int | None:
    """1 if a group's name says patients, -1 if it says controls, and None if it does not say."""
    if group.casefold() == "hd":  # healthy donors, or Huntington's disease
        return None
    if _CONTROLS.fullmatch(group):
        return -1
    if _CASES.fullmatch(group):
        return 1
    name = group.replace("_", " ")
    if not name.endswith(tuple("+-−–")) and (diseases.meanings(name) or (diseases.find_anyway(name) or [""])[0]):
        return 1
    if denied := _DENIED.fullmatch(group):  # "non-IBD" is the controls, "non-healthy" the patients
        side = side_of(denied["after"] or denied["before"])
        return side and -side
    affirmed = _AFFIRMED.fullmatch(group)
    return 1 if affirmed and side_of(affirmed[1]) == 1 else None


def split_term(term: str) -> tuple[str, str]:
    """The variable and the level that R ran together, as in "diagnosisCD". The level is empty if none shows."""
    splits = [(term[:start], term[start:]) for start in range(len(term))]
    for variable, level in splits[1:]:  # "CRCno"
        if level.casefold() in _ANSWERS and (side_of(variable.rstrip("_. ")) or _HEALTH.search(variable)):
            return variable.rstrip("_. "), level
    for variable, level in splits:
        at_a_break = not variable[-1:].isalpha() or (variable[-1].islower() and not level[0].islower())
        # A level that we do not know, such as "non-responder", must not be cut down to one that we do.
        if re.search(r"(?i)(non|not|no|un|ab|pre|post|ex)[\W_]?$", variable):
            continue
        if (at_a_break or len(level) > 3) and side_of(level):
            return variable.rstrip("_. "), level
    found = re.fullmatch(r"(.*?[a-z])[_.]?([A-Z\d].*)", term)
    return (found[1], found[2]) if found else (term, "")


@dataclass(frozen=True)
class Groups:
    """What the user has said of the groups."""

    label: str
    cases: str | None = None
    controls: str | None = None
    positive: str | None = None

    def given(self) -> list[str]:
        return [name for name in (self.cases, self.controls) if name is not None]

    def _known(self, named: list[str]) -> None:
        for name in self.given():
            if text.fold(name) not in map(text.fold, named):
                raise self._unclear(named, name)

    def _sign(self, group: str, variable: str = "") -> int | None:
        """1 for patients, -1 for controls, and None if the name does not say."""
        for given, sign in ((self.cases, 1), (self.controls, -1)):
            if given is not None and text.fold(given) == text.fold(group):
                return sign
        if _HEALTH.search(variable) and group.casefold() in _ANSWERS:
            return None
        return side_of(group)

    def _unclear(self, named: list[str], lacking: str | None = None) -> UserError:
        """It never offers the nearest name, since the wrong group would turn every sign round."""
        problem = (
            "cannot tell who the patients are, from" if lacking is None else f"there is no group {lacking!r}, only"
        )
        return UnclearGroups(
            f"{self.label}: {problem} {' and '.join(map(repr, named))}; "
            f"give cases={named[0]!r} if that is the patients, and controls={named[0]!r} if not.",
            named,
        )

    def unnamed(self) -> tuple[int, str]:
        """For a table that names no group."""
        if self.given():
            raise UserError(f"{self.label} names no group; say what above 0 means, with {how('positive', 'controls')}.")
        if self.positive == "controls":
            return -1, "Above 0 was raised in controls, so the signs are turned round."
        assumed = "" if self.positive else " The table names no group: if that is wrong, give positive='controls'."
        return 1, f"Above 0 is raised in patients.{assumed}"

    def of_two(self, raised: str, reference: str) -> tuple[int, str]:
        """For an effect that is `raised` less `reference`."""
        self._known([raised, reference])
        named = [text.fold(name) for name in self.given()]
        said = {
            sign and sign * side
            for group, side in ((raised, 1), (reference, -1))
            if (not named or text.fold(group) in named) and (sign := self._sign(group))
        }
        if not named and "1" in (raised, reference) and "0" not in (raised, reference):
            said = set()  # beside 2, 1 may be either
        if self.positive:
            said = {1 if self.positive == "cases" else -1}
        if len(said) != 1:
            raise self._unclear([raised, reference])
        if said == {1}:
            return 1, f"Above 0 is raised in patients ({raised!r}) against {reference!r}."
        return -1, f"The patients are {reference!r}, against {raised!r}, so the signs are turned round."

    def of_levels(self, variable: str, levels: list[str]) -> tuple[str, int, str]:
        """For a model's levels, each against a reference that the table does not name: which one, and its sign."""
        chosen = [level for level in levels if text.fold(level) in map(text.fold, self.given())]
        if len(levels) == 1 and not chosen and len(self.given()) == 1 and self._sign(levels[0], variable) is not None:
            chosen = levels  # the option names the reference, and the level's own name agrees or is checked below
            if self._sign(levels[0], variable) == (1 if self.cases else -1):
                raise self._unclear(levels, self.given()[0])
        elif self.given() and not chosen:
            raise self._unclear(levels, self.given()[0])
        healthy = [level for level in levels if self._sign(level, variable) == -1]
        if len(levels) > 1 and healthy and chosen != healthy:
            raise UserError(
                f"{self.label}: {healthy[0]!r} is not the reference, so the other levels are compared with other "
                f"patients; refit with it as the reference, or for the reference's own change give "
                f"{how('controls', healthy[0])}."
            )
        if len(chosen or levels) > 1:
            listed = ", ".join(map(repr, levels))
            raise UnclearGroups(
                f"{self.label} has the groups {listed}; name the patients' with {how('cases', 'GROUP')}.", levels
            )
        level = (chosen or levels)[0]
        sign = {"cases": 1, "controls": -1}[self.positive] if self.positive else self._sign(level, variable)
        if sign is None:
            raise self._unclear([level])
        if sign == 1:
            return level, 1, f"Above 0 is raised in patients ({level!r}) against the reference group."
        return level, -1, f"{level!r} is the controls and the reference the patients, so the signs are turned round."

    def of_classes(self, classes: list[str]) -> tuple[dict[str, int], str]:
        """For a column that names the group with more of each taxon: the sign of each group."""
        if len(classes) > 2:
            if self.cases is None:
                listed = ", ".join(map(repr, classes))
                raise UnclearGroups(
                    f"{self.label} has the groups {listed}; name the patients with {how('cases', 'GROUP')}.", classes
                )
            self._known(classes)
            # A taxon that is highest in a third group says nothing of these two.
            signs = {own: -1 if self._sign(own) == -1 else 0 for own in classes}
            signs |= {own: 1 for own in classes if text.fold(own) == text.fold(self.cases)}
        elif len(classes) == 2:
            sign = self.of_two(*classes)[0]
            signs = {classes[0]: sign, classes[1]: -sign}
        else:  # the other group has no hit, so its name does not show
            if classes == ["1"] and not self.given():
                raise self._unclear(classes)
            signs = {own: self.of_levels("", [own])[1] for own in classes}
        words = {1: "is raised in patients", -1: "is lowered", 0: "is left out"}
        told = ", ".join(f"in {own!r} {words[sign]}" for own, sign in signs.items())
        return signs, f"What is highest {told}." if told else "No taxon is marked."
