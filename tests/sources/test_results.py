"""Result files in each tool's layout. In every one, Dorea is raised in patients and Rothia lowered."""

import pandas as pd
import pytest

import mdalib as mda

MAASLIN = "feature,metadata,value,coef,stderr,N,N.not.0,pval,qval"
AGE = "Blautia,age,age,3,1,9,9,0.001,0.001"
RAISED_TERMS = ("statusunhealthy", "tissueabnormal", "groupnot_healthy", "CRCyes", "diagnosis", "disease")
CONTROL_TERMS = ("CRCno", "diseaseno", "CRC0", "cancernegative", "groupnonIBD")
ANCOM = "taxon,lfc_(Intercept),lfc_age,lfc_{0},p_{0},q_(Intercept),q_age,q_{0}"


def maaslin(level, sign=1):
    rows = [f"{name},dx,{level},{sign * coef},1,9,9,0.001,0.01" for name, coef in (("Dorea", 1), ("Rothia", -1))]
    return " / ".join(rows)


def ancom(term, sign=1):
    rows = f"Dorea,-5,-5,{sign},0,0,0,0.01 / Rothia,5,5,{-sign},0,0,0,0.01 / Blautia,1,1,1,0,0,0,0.9"
    return f"{ANCOM.format(term)} / {rows}"


def aldex(first, second, sign=1):
    header = f",rab.all,rab.win.{first},rab.win.{second},diff.btw,effect,we.ep,we.eBH,wi.ep,wi.eBH"
    return f"{header} / Dorea,1,1,1,1,{sign},0,0,0,0.01 / Rothia,1,1,1,1,{-sign},0,0,0,0.01"


def lefse(cases, controls):
    return f"g__Blautia→3.1→→→- / p__Firmicutes.g__Dorea→4→{cases}→3.2→0.01 / g__Rothia→4→{controls}→2.5→0.02"


@pytest.fixture
def read(tmp_path):
    def saved(content, **options):
        (tmp_path / "own.txt").write_text(content.replace(" / ", "\n").replace("→", "\t") + "\n", encoding="utf-8")
        return mda.read_results(tmp_path / "own.txt", **options)

    return saved


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (f"{MAASLIN} / {maaslin('CD')} / {AGE}", {"term": "dx"}),
        (f"{MAASLIN} / {maaslin('nonIBD', -1)}", {}),
        (f"{MAASLIN} / {maaslin('Healthy', -1)}", {}),
        (f"{MAASLIN} / {maaslin('CD')} / {maaslin('UC', -1)}", {"cases": "CD"}),
        (f"{MAASLIN} / {maaslin('B', -1)}", {"controls": "B"}),
        *((f"{MAASLIN} / {maaslin(level)}", {}) for level in ("Non-healthy", "HIV+", "Tumor")),
        *((f"{MAASLIN} / {maaslin(level, -1)}", {}) for level in ("HIV-", "HIVneg", "noCRC", "cancer-free", "CTR")),
        *((f"taxon,lfc_{own},q_{own} / Dorea,1,0 / Rothia,-1,0", {}) for own in RAISED_TERMS),
        *((f"taxon,lfc_{own},q_{own} / Dorea,-1,0 / Rothia,1,0", {}) for own in CONTROL_TERMS),
        *((f"taxon,{own},q / Dorea,-1,0 / Rothia,1,0", {}) for own in ("log2FC HC/CRC", "logFC.HCvsCRC")),
        ("taxon,lfc_dxCRC,lfc_dxCRC:sexM,q_dxCRC,q_dxCRC:sexM / Dorea,1,-1,0,0 / Rothia,-1,1,0,0", {}),
        (",Intercept::Est,dxCRC:Est,dxCRC:pval,dxCRC:pval.padj / Dorea,-1,1,0,0 / Rothia,1,-1,0,0", {}),
        ("Taxon,Direction / Dorea,Enriched in CRC / Rothia,Enriched in controls", {}),
        (lefse("BV+", "BV-"), {}),
        (ancom("groupPD"), {"term": "group"}),
        (ancom("groupPD"), {"term": "groupPD"}),
        (ancom("statuscontrol", -1), {"term": "status"}),
        (ancom("armb"), {"term": "arm", "cases": "b"}),
        ("baseMean,log2FoldChange,lfcSE,pvalue,padj / Dorea,9,2,1,0,0.01 / Rothia,9,-2,1,0,0 / Blautia,9,3,1,0,NA", {}),
        (",logFC,logCPM,PValue,FDR / Dorea,-2,1,0,0.01 / Rothia,2,1,0,1e-9", {"positive": "controls"}),
        (",dxCRC.log2FoldChange,dxCRC.pvalue,dxCRC.padj / Dorea,2,0,0.01 / Rothia,-2,0,0.01", {}),
        (aldex("Control", "PD"), {}),
        (aldex("CRC", "Healthy", -1), {}),
        (aldex("A", "B", -1), {"cases": "A"}),
        (lefse("Case", "Control"), {}),
        (lefse("X", "Y"), {"cases": "X"}),
        ("Taxon;Odds ratio;FDR / Dorea;2,5;<0,001 / Rothia;0,4;0,02 / Blautia;1,1;ns", {}),
        ("Genus,log2FC (control vs PD),q / Dorea,-1,0.01 / Rothia,1,0.01", {}),
        (
            "Taxon,contrast,logFC,q / Dorea,HC_vs_PD,-1,0 / Rothia,HC_vs_PD,1,0 / Blautia,PD_vs_MSA,1,0",
            {"term": "HC_vs_PD"},
        ),
        ("Species,Direction / Dorea,up / Rothia,down / Blautia,no change", {}),
        ("ASV,Family,Genus,beta,q / a1,Lachnospiraceae,Dorea,1,0.08 / a2,NA,Rothia,-1,0.01", {"threshold": 0.1}),
    ],
)
def test_each_layout_gives_the_change_in_patients(read, content, options):
    hits = read(content, **options).query("hit")
    assert hits[["microbe", "direction"]].to_numpy().tolist() == [["Dorea", "increase"], ["Rothia", "decrease"]]
    assert list(hits["effect"] > 0) == [True, False]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{MAASLIN} / {maaslin('CD')} / {AGE}", "has the terms 'dx', 'age'.*term="),
        (f"{MAASLIN} / {maaslin('CD')} / {maaslin('UC')}", "has the groups 'CD', 'UC'.*cases="),
        (f"{MAASLIN} / {maaslin('nonIBD')} / {maaslin('UC')}", "'nonIBD' is not the reference"),
        (f"{MAASLIN} / {maaslin('B')}", "cannot tell who the patients are"),
        (f"{MAASLIN} / Dorea,healthy,yes,1,1,9,9,0,0", "cannot tell who the patients are"),
        (ancom("groupPD"), "has the terms 'age', 'group'"),
        *((f"{MAASLIN} / {maaslin(own)}", "cannot tell who") for own in ("non-responder", "ND", "HD", "2")),
        ("taxon,lfc_armplacebo,q_armplacebo / Dorea,1,0 / Rothia,-1,0", "cannot tell which group"),
        ("taxon,lfc_groupPre_diabetic,q_groupPre_diabetic / Dorea,1,0 / Rothia,-1,0", "cannot tell who"),
        (lefse("2", "1"), "cannot tell who the patients are"),
        (aldex("CD", "UC"), "cannot tell who the patients are"),
        (lefse("X", "Y"), "cannot tell who the patients are"),
        ("taxon,log2FC / Dorea,1 / Rothia,-1", "which rows are significant"),
        ("taxon,effect,q / Dorea,1.5,0 / Rothia,0.4,0", "may be a ratio"),
        ("taxon,LDA,p / Dorea,2.5,0 / Rothia,3.4,0", "may be a ratio or a size"),
        ("taxon,sample1,sample2 / Dorea,15,0", "Found no effects"),
    ],
)
def test_two_readings_stop(read, content, message):
    with pytest.raises(mda.UserError, match=message):
        read(content)


def test_maaslin3_gives_a_taxon_its_surer_model_and_passes_over_failed_fits():
    rows = [("Dorea", -1, 0.9, None, "abundance"), ("Dorea", 2, 0.01, None, "prevalence")]
    rows += [("Rothia", -3, 0.0, "Fitting error", "abundance"), ("Rothia", 1, 0.5, None, "prevalence")]
    table = pd.DataFrame(rows, columns=["feature", "coef", "qval_individual", "error", "model"])
    found = mda.read_results(table.assign(metadata="dx", value="CD", qval_joint=0.001))
    assert found[["microbe", "effect", "hit"]].to_numpy().tolist() == [["Dorea", 2, True], ["Rothia", 1, False]]
    assert all(words in found.attrs["understood"] for words in ("'dx'", "below 0.05", "raised in patients ('CD')"))


@pytest.mark.parametrize(
    ("name", "options", "rows"),
    [
        ("ancombc2.csv", {"cases": "Vegan"}, 522),
        ("maaslin3.tsv", {"cases": "Protein"}, 292),
        ("lefse-metaphlan.res", {"cases": "N"}, 166),
        ("lefse-silva.res", {"cases": ">Q3", "controls": "<Q1"}, 1396),
        *((f"parkinson-{tool}.txt", {}, 445) for tool in ("aldex2", "ancom-bc", "deseq2", "lefse")),
    ],
)
def test_real_files_read_as_files_and_as_frames(public, name, options, rows):
    path = public(f"results/{name}")
    found = mda.read_results(path, **options)
    frame = pd.read_csv(path, sep="," if name.endswith("csv") else "\t", header=None if name.endswith("res") else 0)
    assert len(found) == rows
    pd.testing.assert_frame_equal(mda.read_results(frame, **options), found)
