"""Which groups a term or a title compares, and which of them is the patients."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mdalib import text
from mdalib.names import diseases
from mdalib.tables.questions import Choices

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
OF_CONTROLS = re.compile(r"(?i:health|control|ctrl|(?<!ab)normal(?!i[sz]))|(?<![A-Z])HCs?(?![A-Z])")
ANSWERS = ("0", "1", "true", "false", "yes", "no", "pos", "neg", "positive", "negative", "present", "absent")
_AGAINST = r"vs?\.?|versus|against|over|minus|than|(?:relative|compared|normali[sz]ed)[ _](?:to|with)"
_VERSUS = re.compile(
    rf"(.*?)(?:(?:^|[ _.(-])(?i:{_AGAINST}|ref(?:erence)?|baseline)[ _.:=-]+|(?<=.)(?:vs|Vs)(?=[A-Z])| [-−–/] )(.+)"
)
_A_GROUPING = re.compile(r"(?i)(disease|case|study|sample)?[_. ]?(group|status|state|diagnosis|condition|phenotype|dx)")
WHO = {"cases": "patients", "controls": "controls"}


class Comparison(NamedTuple):
    """An effect is `raised` less `reference`. A model's term seldom names its reference, and a number has neither."""

    name: str
    variable: str = ""
    raised: str = ""
    reference: str = ""

    @property
    def groups(self) -> list[str]:
        """The groups that it names."""
        return [group for group in (self.raised, self.reference) if group]

    def has(self, group: str) -> bool:
        return text.fold(group) in (text.fold(self.raised), text.fold(self.reference))


@lru_cache(maxsize=4096)
def side_of(group: str) -> int | None:
    """1 if a group's name says patients, -1 if it says controls, and None if it does not say."""
    if group.casefold() in ("", "hd") or group == "all":  # HD is healthy donors, or Huntington's disease
        return None
    if _CONTROLS.fullmatch(group):
        return -1
    if _CASES.fullmatch(group):
        return 1
    name = group.replace("_", " ")
    is_qualified = name.endswith(tuple("+-−–")) or re.search(r"(?i)control|health|\bhc\b", name)
    if not is_qualified and (diseases.meanings(name) or (diseases.find_anyway(name) or [""])[0]):
        return 1
    if denied := _DENIED.fullmatch(group):  # "non-IBD" is the controls, "non-healthy" the patients
        side = side_of(denied["after"] or denied["before"])
        return side and -side
    affirmed = _AFFIRMED.fullmatch(group)
    return 1 if affirmed and side_of(affirmed[1]) == 1 else None


def split_term(term: str) -> tuple[str, str]:
    """The variable and the level that R ran together, as in "diagnosisCD". The level is empty if none shows."""
    if apart := re.fullmatch(r"(.+?)(?:::|\[T\.)(.+?)]?", term):  # as QIIME 2 and statsmodels write them
        return apart[1], apart[2]
    splits = [(term[:start], term[start:]) for start, first in enumerate(term[:60]) if first.isalnum()]
    for variable, level in splits[1:]:  # "CRCno"
        if level.casefold() in ANSWERS and (side_of(variable.rstrip("_. ")) or OF_CONTROLS.search(variable)):
            return variable.rstrip("_. "), level
    for variable, level in splits:
        at_a_break = not variable[-1:].isalpha() or (variable[-1].islower() and not level[0].islower())
        # A level that we do not know, such as "non-responder", must not be cut down to one that we do.
        if re.search(r"(?i)(non|not|no|un|ab|pre|post|ex)[\W_]?$", variable):
            continue
        if (at_a_break or (len(level) > 3 and level.isalpha()) or _A_GROUPING.fullmatch(variable)) and side_of(level):
            return variable.rstrip("_. "), level
    found = re.fullmatch(r"(.*?[a-z])[_.]?([A-Z\d].*)", term)
    return (found[1], found[2]) if found else (term, "")


def _group_in(words: str) -> str:
    """The group in one side of a contrast, such as "condition_Healthy"."""
    words = words.strip(" ()[]")
    return level if side_of(level := split_term(words)[1]) else words


def versus(name: str) -> Comparison | None:
    """The two groups of a contrast, if a name is one."""
    if found := _VERSUS.fullmatch(name):
        return Comparison(name, "", _group_in(found[1]), _group_in(found[2]))
    for mark in re.finditer(r"(?<=.)[-/_](?=[^_ ])", name if len(name) < 60 and not side_of(name) else ""):
        halves = name[: mark.start()], name[mark.end() :]
        (variable, one), (same, other) = map(split_term, halves)
        if variable and variable == same and one and other:  # ANCOM-BC2's pairwise "groupUC_groupHC"
            return Comparison(name, variable, one, other)
        groups = [_group_in(half) for half in halves]
        sides = [None if group.casefold() in ANSWERS else side_of(group) for group in groups]
        if (mark[0] == "/" and any(sides)) or (mark[0] == "-" and all(sides)):
            return Comparison(name, "", *groups)
    return None


def comparison(name: str) -> Comparison:
    """What a term or a title compares. In prose, or in "CD_HC", the last word need not be the raised group."""
    if contrast := versus(name):
        return contrast
    variable, level = split_term(name)
    is_joined = variable + level == name or level.casefold() in ANSWERS or _CASES.fullmatch(variable)
    before = name.removesuffix(level or name).replace("::", "")
    is_prose = re.search("[ ,;=(:]", before) or re.match("(to|from|for)[ _]", name)
    is_plain = _A_GROUPING.fullmatch(variable) or not (is_prose or (side_of(variable) and not is_joined))
    return Comparison(name, variable, level) if is_plain else Comparison(name, name)


@dataclass(frozen=True)
class Groups:
    """What the user has said of the groups."""

    cases: str | None = None
    controls: str | None = None
    positive: str | None = None

    def given(self) -> list[str]:
        return [name for name in (self.cases, self.controls) if name is not None]

    def by_name(self) -> "Groups":
        """For what names the group with more, and has no sign to turn."""
        return Groups(self.cases, self.controls)

    def _as_given(self, group: str) -> int | None:
        sides = {text.fold(name): side for name, side in ((self.cases, 1), (self.controls, -1)) if name}
        return sides.get(text.fold(group))

    def side(self, group: str) -> int | None:
        return self._as_given(group) or side_of(group)

    def turn(self, compared: Comparison, is_the_disease: bool = False) -> int | None:
        """1 if above 0 is raised in patients, -1 if in controls, 0 if no group is named, and None if it is unclear."""
        _, variable, raised, reference = compared
        if self.positive:
            return 1 if self.positive == "cases" else -1
        ways = ((raised, 1), (reference, -1))
        if not (said := {way * side for group, way in ways if (side := self._as_given(group))}):
            # "Yes" says nothing by itself, and 1 may be either group unless it is beside 0 or a disease's name.
            if not reference and raised.casefold() in ("", *ANSWERS) and variable:
                is_grouping = (is_the_disease or _A_GROUPING.fullmatch(variable)) and not raised.isdecimal()
                if OF_CONTROLS.search(variable) or not (is_grouping or side_of(variable) == 1):
                    return None
                return side_of(raised) or 0
            if "1" not in (raised, reference) or "0" in (raised, reference):
                said = {way * side for group, way in ways if (side := side_of(group))}
        return said.pop() if len(said) == 1 else None

    def choices(self, compared: Comparison) -> Choices:
        """The ways to say which group is which. The nearest name is never offered, since it could turn every sign."""
        if not (named := compared.groups):
            of = f" in {compared.name!r}" if compared.name else ""
            return {f"above 0{of} is raised in {who}": {"positive": side} for side, who in WHO.items()}
        sides = ["cases"] if named[1:] else WHO
        return {f"{group!r} is the {WHO[side]}": {side: group} for group in named for side in sides}
