"""One study, as each tool would write it. However the table is arranged, the findings are the same or it is refused."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mdalib as mda

TAXA = ["Dorea", "Rothia", "Blautia", "Roseburia"]
MEANS = {"patients": np.array([8.0, 1.0, 3.1, 2.0]), "controls": np.array([2.0, 4.0, 3.0, 2.1])}
P, Q = [0.001, 0.002, 0.04, 0.7], [0.004, 0.004, 0.06, 0.7]
FINDINGS = {("Dorea", "increase"), ("Rothia", "decrease")}
PLAIN_NAMES = [("CD", "HC"), ("Case", "Control"), ("IBD", "nonIBD"), ("PD", "Healthy"), ("HIV+", "HIV-")]
CODES = [("B", "A"), ("Perio", "H"), ("Vegan", "Omni"), ("2", "1")]


def layouts(group, reference, means):
    """Each tool's columns, for `group` against `reference`."""
    lfc, term = np.log2(means[group] / means[reference]), f"group{group}"
    highest = np.where(lfc > 0, group, reference)
    model = {"feature": TAXA, "metadata": "group", "value": group}
    ancom = {"lfc": lfc, "se": 0.3, "W": lfc / 0.3, "p": P, "q": Q, "diff": np.less(Q, 0.05), "passed_ss": True}
    deseq = {"baseMean": 9.5, "log2FoldChange": lfc, "lfcSE": 0.3, "stat": lfc / 0.3, "pvalue": P, "padj": Q}
    intercept = {f"{name}_(Intercept)": value for name, value in (ancom | {"lfc": -lfc, "p": 0.0, "q": 0.0}).items()}
    return {
        "MaAsLin2": model | {"coef": lfc, "stderr": 0.3, "N": 40, "N.not.0": 30, "pval": P, "qval": Q},
        "MaAsLin3": {
            **(model | {"feature": TAXA * 2, "name": term}),
            "coef": [*(lfc - 3), *(-lfc / 9)],
            "null_hypothesis": [-3] * 4 + [0] * 4,
            "pval_individual": P + [0.8] * 4,
            "qval_individual": Q + [0.9] * 4,
            "pval_joint": P * 2,
            "qval_joint": Q * 2,
            "error": None,
            "model": ["abundance"] * 4 + ["prevalence"] * 4,
        },
        "ANCOM-BC2": {"taxon": TAXA} | intercept | {f"{name}_{term}": value for name, value in ancom.items()},
        "pairwise": {"taxon": TAXA} | {f"{name}_{term}_group{reference}": value for name, value in ancom.items()},
        "QIIME 2": {"id": TAXA, f"lfc_group::{group}": lfc, f"q_group::{group}": Q},
        "DESeq2": {"taxon": TAXA, "contrast": f"group_{group}_vs_{reference}", **deseq},
        "with words": {
            **{"taxon": TAXA, "comparison": f"{group} vs {reference}", **deseq},
            "regulation": np.where(np.greater(Q, 0.05), "NS", np.where(lfc > 0, "Up", "Down")),
        },
        "edgeR": {"taxon": TAXA, f"logFC.{term}": lfc, "logCPM": 9.5, "PValue": P, "FDR": Q},
        "LinDA": {"taxon": TAXA} | {f"{term}.{name}": value for name, value in deseq.items()},
        "ALDEx2": {
            **{"taxon": TAXA, f"rab.win.{reference}": means[reference], f"rab.win.{group}": means[group]},
            **{"diff.btw": lfc, "effect": lfc / 2, "overlap": 0.3, "we.ep": P, "we.eBH": Q, "wi.ep": P, "wi.eBH": Q},
        },
        "LEfSe": {"taxon": TAXA, "HighestClass": highest, "LDAScore": 2 + abs(lfc), "P": P, "FDR": Q},
        "MicrobiomeAnalyst": {"taxon": TAXA, "Pvalues": P, "FDR": Q, **means, "LDAscore": 2 + abs(lfc)},
    }


TOOLS = list(layouts("a", "b", {"a": MEANS["patients"], "b": MEANS["controls"]}))
UNRELATED = st.tuples(
    st.sampled_from(["notes", "batch", "Score", "x1", "checked", "length", "prevalence"]),
    st.one_of(
        st.lists(st.floats(-3, 3).map(lambda value: round(value, 2)), min_size=4, max_size=4),
        st.lists(st.integers(0, 3), min_size=4, max_size=4),
        st.lists(st.sampled_from(["yes", "no", "", "high", "low", "see text"]), min_size=4, max_size=4),
    ),
)


def written(tool, names, swapped):
    means = dict(zip(names, MEANS.values(), strict=True))
    return pd.DataFrame(layouts(*names[:: -1 if swapped else 1], means)[tool])


def findings(table, **options):
    hits = mda.read_results(table, **options).query("hit")
    return set(zip(hits["microbe"], hits["direction"], strict=True))


@pytest.mark.parametrize("tool", TOOLS)
def test_groups_with_plain_names_need_no_option_and_codes_need_one(tool):
    for swapped in (False, True):
        for names in PLAIN_NAMES:
            assert findings(written(tool, names, swapped)) == FINDINGS
        for names in CODES:
            with pytest.raises(mda.UserError):
                findings(written(tool, names, swapped))
            option = {"controls": names[1]} if swapped else {"cases": names[0]}
            assert findings(written(tool, names, swapped), **option) == FINDINGS


@pytest.mark.parametrize("tool", TOOLS)
@settings(max_examples=12)
@given(st.sampled_from(PLAIN_NAMES + CODES), st.booleans(), st.none() | UNRELATED, st.randoms(use_true_random=False))
def test_no_arrangement_changes_the_findings_silently(tool, names, swapped, unrelated, random):
    table = written(tool, names, swapped)
    if unrelated:
        table[unrelated[0]] = unrelated[1] * (len(table) // 4)
    try:
        found = findings(table[random.sample(list(table), table.shape[1])])
    except mda.UserError:
        assert unrelated or names in CODES
    else:
        assert found == FINDINGS
