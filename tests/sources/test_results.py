"""Result files in each tool's layout. In every one, Dorea is raised in patients and Rothia lowered."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tables import papers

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
        ("Enriched in,taxon,LDA,p / PD,Dorea,3.5,0 / ,Rothia,3.1,0", "line 3: the row has a score but no group"),
        ("taxon,comparison,logFC,q / Dorea,CD vs HC,1,0 / Dorea,UC vs HC,1,0", "term='UC vs HC'"),
        ("taxon,log2FC,q,direction / Dorea,1,0,Lower in CD / Rothia,-1,0,Lower in CD", "goes against"),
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
    assert all(words in found.attrs["understood"] for words in ("'dxCD'", "below 0.05", "raised in patients"))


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


def hits_of(results):
    hits = results[results["hit"]]
    return " ".join(hits["microbe"] + hits["direction"].map({"increase": "+", "decrease": "-"}))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("taxon,contrast,log2FoldChange,padj,regulation / Roseburia,Healthy_vs_CD,2.1,0.001,Up", "Roseburia-"),
        ("feature,metadata,value,coef,qval,regulation / Roseburia,diagnosis,Control,1.4,0.01,Up", "Roseburia-"),
        ("taxon,lfc_groupUC_groupHC,q_groupUC_groupHC / Roseburia,-1.5,0.01", "Roseburia-"),
        ("taxon,FDR,Control,PD,LDAscore / Roseburia,0.01,9000,3000,3.4", "Roseburia-"),
        ("taxon,logFC.groupnonIBD,FDR / Roseburia,1.5,0.01", "Roseburia-"),
        ("feature,metadata,value,coef,null_hypothesis,qval_individual / Dorea,dx,CD,-0.1,-0.9,0.01", "Dorea+"),
        ("taxon,clr_fc,q,direction / Roseburia,-1.5,0.01,Lower in CD / Dorea,0.1,0.8,ns", "Roseburia-"),
        *(
            (f"taxon,log2FC {words},q / Dorea,1,0", "Dorea+")
            for words in ("relative to controls", "(ref: Control)", "(baseline = HC)", "normalized to control")
        ),
        ("taxon,log2FC (ref = PD),q / Dorea,1,0", "Dorea-"),
        ("taxon,Direction relative to controls / Dorea,up", "Dorea+"),
        ("taxon,Direction / Dorea,higher than controls / Rothia,decreased compared to HC", "Dorea+ Rothia-"),
        ("taxon,Parameter,Coefficient,q / Dorea,group[T.Control],1,0", "Dorea-"),
        ("taxon,Prevalence HC,Prevalence PD,Mean HC,Mean PD,q / Dorea,80,75,1.2,4.5,0", "Dorea+"),
        ("taxon,HC,PD,log2FC,q / Dorea,1.2 ± 0.3,4.5 ± 1,-1.9,0", "Dorea+"),
        ("taxon,FDR,Control,PD,LDAscore / Dorea,0,1000,4000,-3.2 / Rothia,0,9000,3000,3.4", "Dorea+ Rothia-"),
        ("taxon,log2FC,p,-log10(FDR) / Dorea,–2.0,2.0 × 10−3,1.5 / Rothia,1,0.01,0.5", "Dorea-"),
        ("OTU,log2FC,padj,Rank1,Rank6 / OTU1,1.5,0.01,k__Bacteria,g__Dorea", "Dorea+"),
        ("taxon,contrast,logFC,padj / Dorea,groupHC - groupCD,1,0.01", "Dorea-"),
        ("taxon,mean_HC,mean_CD,p.adj / Dorea,1,2,0.01 / Rothia,3,1,0.01", "Dorea+ Rothia-"),
        *(
            (f"taxon,logFC,pvalues,{title} / Dorea,0.4,0.04,0.3", "")
            for title in ("adjPvalues", "adjPval", "padjBH", "qvals", "p_bonf")
        ),
        ("taxon,direction,significant / Dorea,up,no / Rothia,down,yes", "Rothia-"),
        ("feature,metadata,value,coef,qval_individual,association,error / Dorea,dx,CD,-1,0.01,abundance,Failed", ""),
        ("taxon,lfc_GroupAD,q_GroupAD,TaxonName / ASV1,1.5,0.01,Streptococcus", "Streptococcus+"),
        ("taxon,logFC,q / Genus:Roseburia,-1,0 / Family:Enterobacteriaceae,1,0", "Roseburia- Enterobacteriaceae+"),
        ("id,lfc_group::CD,q_group::CD / Roseburia,-1,0.01", "Roseburia-"),
        (f"Table S2 / {lefse('CD', 'HC')}", "Dorea+ Rothia-"),
        (f"{lefse('CD', 'HC').replace(' / ', '→ / ')}→", "Dorea+ Rothia-"),
        ("TAXON,LFC_(INTERCEPT),LFC_GROUPHC,Q_(INTERCEPT),Q_GROUPHC,PASSED_SS_GROUPHC / Dorea,-1,1,1,0,TRUE", "Dorea-"),
    ],
)
def test_all_that_a_table_says_is_used(read, content, expected):
    assert hits_of(read(content)) == expected


@pytest.mark.parametrize(
    ("content", "message", "options", "expected"),
    [
        *(
            (f"{MAASLIN} / Dorea,{term},{term},2,1,9,9,0.01,0.01", "positive=", {"positive": "controls"}, "Dorea-")
            for term in ("healthy", "is_control", "age")
        ),
        (f"{MAASLIN} / Dorea,antibiotics,Yes,2,1,9,9,0.01,0.01", "cases='Yes'", {"cases": "Yes"}, "Dorea+"),
        *(
            (
                f"taxon,{title},log2FC,padj / Dorea,{one},1,0.01 / Dorea,{other},-2,0.01",
                title,
                {"term": other},
                "Dorea-",
            )
            for title, one, other in (
                ("group", "UC", "CD"),
                ("site", "gut", "mouth"),
                ("cohort", 1, 2),
                ("x1", "A", "B"),
            )
        ),
        ("taxon,p (age),p (PD),log2FC / Dorea,0.5,0.01,1", r"p='p \(PD\)'", {"p": "p (PD)"}, "Dorea+"),
        *(
            (f"taxon,{title},q / Dorea,1,0", "positive=", {"positive": "controls"}, "Dorea-")
            for title in ("logFC.Control.PD", "log2FC PD:HC", "log2FC from control", "Beta adjusted for diabetes")
        ),
        ("taxon,|log2FC|,q / Dorea,1,0", "a ratio or a size", {"effect": "|log2FC|"}, "Dorea+"),
        ("taxon,logFC,p,p_hochberg / Dorea,0.4,0.04,0.3", "q='p_hochberg'", {"q": "p_hochberg"}, ""),
        ("taxon,logFC,p,Passed FDR / Dorea,0.4,0.04,No", "association=", {"association": "Passed FDR"}, ""),
        ("taxon,method,logFC,q / Dorea,LinDA,1,0.2 / Dorea,DESeq2,1,0", "'method' may part", {"term": "LinDA"}, ""),
        ("taxon,fold,q / Decreased in PD,, / Dorea,4,0", "a heading", {"ignore": "Decreased in PD"}, "Dorea+"),
        ("taxon,logFC,q / Dorea,1,0 / Positive is higher in controls", "names a", {"positive": "controls"}, "Dorea-"),
        ("taxon,logFC,p,BY / Dorea,0.4,0.04,0.3", "q='BY'", {"q": "BY"}, ""),
        ("taxon,logFC,p,padj / Dorea,1,0.3,0.01", "'padj' is below 'p'", {"q": "p", "p": "padj"}, ""),
        (
            "taxon,logFC,q,kept / Dorea,1,0,no / Rothia,1,0,yes",
            "association='kept'",
            {"association": "kept"},
            "Rothia+",
        ),
        (
            "OTU,log2FoldChange,padj / 816,1.2,0.01 / 838,-2,0.01",
            "taxid=",
            {"taxid": "OTU"},
            "Bacteroides+ Prevotella-",
        ),
        ("taxon,HC,CD,logFC (CD vs HC),q / Dorea,2.5,1,1,0", "disagree", {"positive": "controls"}, "Dorea-"),
        ("taxon,group1,group2,logFC,q / Dorea,HC,CD,1,0", "'group1' names", {"positive": "controls"}, "Dorea-"),
        ("Healthy vs CD / taxon,logFC,q / Dorea,1,0", "'Healthy vs CD' names", {"positive": "controls"}, "Dorea-"),
    ],
)
def test_what_is_open_stops_and_its_option_settles_it(read, content, message, options, expected):
    with pytest.raises(mda.UserError, match=message):
        read(content)
    assert hits_of(read(content, **options)) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [({"term": "dx"}, "has no terms"), ({"cases": "CD"}, "names no group"), ({"effect": "lgFC"}, "'logFC'")],
)
def test_an_option_that_names_nothing_is_refused(read, options, message):
    with pytest.raises(mda.UserError, match=message):
        read("taxon,logFC,q / Dorea,1,0", **options)


def test_the_patients_choose_among_pairwise_tests(read):
    terms = ("groupCD", "groupUC", "groupUC_groupCD")
    content = f"taxon,{','.join(f'lfc_{own},q_{own}' for own in terms)} / Dorea,3,0,1,0,-2,0"
    assert read(content, cases="UC")["effect"].item() == 1 and read(content, cases="CD")["effect"].item() == 3
    assert read(content, cases="CD", controls="UC")["effect"].item() == 2


def test_a_contrast_as_emmeans_writes_it():
    table = pd.DataFrame({"taxon": ["Dorea"], "contrast": "Control / PD", "log2FC": -1.5, "q": 0.01})
    assert hits_of(mda.read_results(table)) == "Dorea+"


def test_a_chosen_site_keeps_its_rows_however_they_spell_it(read):
    content = "taxon,site,logFC,q / Dorea,gut,1,0 / Rothia,Gut,-1,0 / Blautia,Gut,1,0 / Dorea,mouth,-1,0"
    assert hits_of(read(content, term="gut")) == "Dorea+ Rothia- Blautia+"


def test_a_structural_zero_has_no_direction(read):
    found = read("taxon,lfc_groupCD,se_groupCD,p_groupCD,q_groupCD / Sneathia,0.02,0,0,0")
    assert (
        found["direction"].isna().all()
        and not found["hit"].any()
        and "absent from a group" in found.attrs["understood"]
    )


@pytest.mark.parametrize("row", ["Total,3,0.01", ",(log2),(BH)", "name,log2,BH"])
def test_totals_and_units_are_no_taxa(read, row):
    assert read(f"taxon,log2FC,padj / {row} / Dorea,1,0.01")["given"].tolist() == ["Dorea"]


def test_only_a_taxon_that_was_tested_can_be_missed(read):
    names = "Akkermansia+ Dorea+ Blautia+ Rothia+"
    data = mda.read(papers("\n".join(f"A {11111 + n} {names}" for n in range(6))))
    results = read(
        "taxon,log2FC,q / Akkermansia,NA,NA / g__Dorea|s__Dorea_SGB1,0.1,0.9 / Blautia_unclassified,0,0.9"
        " / Rothia,0.1,0.9"
    )
    assert mda.not_found(results, "A", data=data)["microbe"].tolist() == ["Rothia"]
    assert mda.not_found(read(lefse("CD", "HC")), "A", data=data)["microbe"].tolist() == ["Blautia"]


def test_an_assumed_sign_is_the_first_note(read):
    data = mda.read(papers("A 11111 Dorea+\nA 22222 Dorea+ Rothia+"))
    for title, is_assumed in (("log2FC", True), ("log2FC (CD vs HC)", False)):
        results = read(f"taxon,{title},q / Dorea,1,0.01")
        answers = [mda.compare(results, "A", data=data), mda.not_found(results, "A", data=data)]
        for answer in (*answers, mda.enrich(results, data, least=1)):
            assert ("taken as raised in patients" in answer.notes[0]) == is_assumed


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_our_own_table_reads_back_the_same(read, tmp_path, suffix):
    content = (
        "taxon,logFC (HC vs CD),p,q / Dorea,1,0.01,0.15 / Rothia,-2,0.001,0.01 / Blautia,1,0.5,0.9 / Sneathia,NA,NA,NA"
    )
    results, path = read(content, threshold=0.2), tmp_path / f"saved.{suffix}"
    getattr(results, {"csv": "to_csv", "xlsx": "to_excel", "parquet": "to_parquet"}[suffix])(path)
    pd.testing.assert_frame_equal(mda.read_results(path), results)
    assert hits_of(mda.read_results(path)) == "Dorea- Rothia+"
    assert hits_of(mda.read_results(path, threshold=0.05)) == "Rothia+"
    assert hits_of(mda.read_results(path, positive="controls")) == "Dorea+ Rothia-"
    data = mda.read(papers("A 11111 Dorea+\nA 22222 Dorea+ Rothia+"))
    compared = mda.compare(path, "A", data=data)
    compared.to_csv(tmp_path / "compared.csv")
    assert mda.compare(tmp_path / "compared.csv", "A", data=data)["verdict"].tolist() == compared["verdict"].tolist()
    assert compared["verdict"].tolist() == ["replicates", "contradicts"]


def test_a_saved_table_whose_signs_were_edited_apart_is_refused(read):
    with pytest.raises(mda.UserError, match="disagree"):
        read("given,effect,q,direction,hit / Dorea,-1,0.01,increase,True / Rothia,-1,0.01,decrease,True")


def test_a_parquet_file_has_a_limit_once_unpacked(tmp_path, monkeypatch):
    pd.DataFrame({"taxon": "Dorea", "log2FC": np.arange(500.0), "q": 0.5}).to_parquet(tmp_path / "t.parquet")
    monkeypatch.setattr("mdalib.tables.files.MOST_UNPACKED", 1000)
    with pytest.raises(mda.UserError, match="unpacks to more than"):
        mda.read_results(tmp_path / "t.parquet")


def test_qiime2s_artifact_and_its_folder(public, tmp_path):
    folder = public("results/qiime2/ancombc.qza").parent
    assert mda.Report("15", "simulated", 0, tmp_path, "quick", file=f"{folder}::cases=P").folder.parent == tmp_path
    lfc, q = (pd.read_csv(folder / f"{name}_slice.csv")["GroupP"] for name in ("lfc", "q_val"))
    for path in (folder, folder / "ancombc.qza", folder / "lfc_slice.csv"):
        found = mda.read_results(path, cases="P")
        assert found["effect"].tolist() == pytest.approx(lfc.tolist()) and found["q"].tolist() == pytest.approx(
            q.tolist()
        )
        assert found["microbe"].iloc[0] == "Streptococcus"
    with pytest.raises(mda.UserError, match="the groups 'P', 'T2DM', 'T2DM_P'"):
        mda.read_results(folder)


def test_every_format_has_the_same_limits(tmp_path, monkeypatch):
    monkeypatch.setattr("mdalib.sources.results.reader.MOST_RESULTS", 100)
    table = pd.DataFrame({"taxon": "Dorea", "log2FC": 1.0, "q": [0.5] * 101})
    table.to_csv(tmp_path / "t.csv"), table.to_excel(tmp_path / "t.xlsx"), table.to_parquet(tmp_path / "t.parquet")
    for source in (table, *tmp_path.iterdir()):
        with pytest.raises(mda.UserError, match="past the limit of 100 rows"):
            mda.read_results(source)
    assert len(mda.read_results(table.head(100))) == 100


@pytest.mark.parametrize(("rows", "length", "unit"), [(30_000_000, 5, "rows"), (50_000, 100_000, "characters")])
def test_a_small_parquet_file_that_unpacks_to_much_is_refused_unread(tmp_path, monkeypatch, rows, length, unit):
    names = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int8), ["x" * length])
    pq.write_table(pa.table({"disease": names, "taxon": names}), tmp_path / "t.parquet", store_schema=False)
    monkeypatch.setattr(pq, "read_table", pytest.fail)
    for reader in (mda.read, mda.read_results):
        with pytest.raises(mda.UserError, match=f"past the limit of .* {unit}"):
            reader(tmp_path / "t.parquet")
