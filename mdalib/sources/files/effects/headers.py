"""What a header says that its column holds. It is read word by word, and the rest of it names a term or groups."""

import re
from functools import lru_cache

_WORDS = {
    "se": r"se|std ?err(or)?|standard error",
    "other": r"sd|std|variance|ci|lower|upper|stat(istic)?|w|z|df|cpm|base|diff(?!erence)|reject|overlap|auc|r2"
    r"|(threshold|cutoff|method|type|diversity|signif)$",
    "count": r"n|num(ber)?",
    "q": r"q ?val(ue)?s?|q|l?fdr|fwer|e?bh|holm|bonf(erroni)?|benjamini( hochberg)?|false discovery rate",
    "p": r"p ?val(ue)?s?|p(?=adj|fdr|bh|corr|bonf|holm)|p|ep|pr \(>[^)]*",
    "adjusted": r"adj(ust(ed)?)?|corr(ected|ection|(?!elation))",
    "size": r"lda|abs(olute)?|eta",
    "log": r"log(arithmic)? \d*|ln|clr",
    "ratio": r"fold ?changes?|fold|fc|(odds|hazard|risk) ratio|odds|relative risk|ratio|or|hr|rr|exp",
    "effect": r"lfc|coef(ficient)?s?|beta|est(imate)?s?|effect sizes?|correlation|rho|difference",
    "mean": r"means?|median|avg|average|(rel(ative)? )?(abundances?|freq)|rab win|rab|prevalence",
    "raised_in": r"(raised|enriched|higher|increased|more abundant) in$|enrich(ed)? group|highest class"
    r"|class with highest mean",
    "direction": r"directions?|changes?|regulation|trend|tendency|up down|qualitative outcome|relationship name",
    "association": r"significant|(is )?associated|associations?|passed ss",
    "filler": r"of|in|scores?|values?|val|test|highest|between|ef|raw|nominal|unadjusted|uncorrected|shrunk(en)?|mle"
    r"|map|standardi[sz]ed|individual|joint|we|wi|kw|glm|wald|wilcox(on)?|cohen s d|hedges g|spearman|pearson|r"
    r"|deseq2|edger|ancom( bc2?)?|maaslin\d?|95",
}
_AS_LOGARITHM = {"ratio": "effect", "direction": "effect", "p": "other", "q": "log q"}
_GAP = r"[\W_]*"


def _pattern(words: str) -> str:
    """Words may run together, as in "adjPvalues", but one of a letter or two must end: "PD" has no p."""
    short = re.sub(r"(?:^|(?<=\|))([a-z]{1,2})(?=\||$)", r"\1(?![a-z])", words)
    return short.replace(" ?", " ").replace(" ", _GAP)


_WORD = re.compile("|".join(f"(?P<{kind}>{_pattern(words)})" for kind, words in _WORDS.items()), re.IGNORECASE)
_RUN = rf"(?:(?i:{'|'.join(map(_pattern, _WORDS.values()))}){_GAP}){{1,8}}"
_AT_START = re.compile(rf"{_GAP}(?P<run>{_RUN})(?:(?<![A-Za-z])|(?![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?P<rest>.*)")
_AT_END = re.compile(rf"(?P<rest>.*?)(?<![A-Za-z])(?P<run>{_RUN})")


def _role(kinds: set[str | None]) -> str | None:
    """The first kind of word in `_WORDS` decides, though "adjusted" and "log" change what the others mean."""
    role = next((kind for kind in _WORDS if kind in kinds - {"adjusted", "log", "filler"}), None)
    role = "q" if role == "p" and "adjusted" in kinds else role
    return _AS_LOGARITHM.get(role or "", role) if "log" in kinds else role


@lru_cache(maxsize=4096)
def describe(title: str) -> tuple[str | None, str]:
    """A column's role, if it has one, and the rest of its header: "lfc_groupCD" is the effect of "groupCD"."""
    title = title.replace("|", "abs ", 1) if title.startswith("|") else title
    for pattern in (_AT_START, _AT_END):
        found = len(title) < 200 and pattern.fullmatch(title)
        if found and (role := _role({word.lastgroup for word in _WORD.finditer(found["run"])})):
            return role, found["rest"].strip(" _.:()[]")
    return None, title
