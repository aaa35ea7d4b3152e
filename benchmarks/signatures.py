"""Are the answers right, do the FDRs hold, and how fast is it? python benchmarks/signatures.py [PART...]"""

import logging
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from pages import publish

import mdalib as mda
from mdalib.evidence import people
from mdalib.evidence.pooling import pooled
from mdalib.evidence.selection import Selection
from mdalib.evidence.votes import STRENGTHS
from mdalib.signatures.known import evidence

LEAST_GENERA, LEAST_PAPERS = 5, 5


def textbook_answer(disease: str, microbe: str, site: str | None) -> tuple[str, str]:
    """The direction and its strength; or nothing, where the answer says that the databases are silent."""
    try:
        found = mda.signature(disease, site, microbe=microbe, data="combined").query("strength != ''")
    except mda.UserError:
        return "", ""
    return (found["direction"].item(), found["strength"].item()) if len(found) else ("", "")


def textbook() -> None:
    facts, counts = pd.read_csv(Path(__file__).with_name("textbook.csv"), comment="#"), {}
    for name, at_its_site in (("with no site given", False), ("at the fact's site", True)):
        outcomes = []
        for site, disease, microbe, expected in facts.to_numpy():
            direction, strength = textbook_answer(disease, microbe, site if at_its_site else None)
            outcomes.append("right" if direction == expected else f"wrong, {strength}" if direction else "silent")
            if outcomes[-1] != "right":
                print(name, disease, microbe, outcomes[-1], sep=" | ")
        kinds = ["right", "silent", *(f"wrong, {strength}" for strength in STRENGTHS[::-1])]
        counts[name] = pd.Series(outcomes).value_counts().reindex(kinds, fill_value=0)
    publish("signatures.md", "textbook", pd.DataFrame(counts).T.rename_axis(f"{len(facts)} facts"))


def strengths() -> None:
    """How often a direction of each grade is that of a paper or a cohort whose people were left out."""
    data, cohorts, rows = mda.load("combined"), mda.cohorts(), []

    def graded(disease: str, site: str, study: str, held_out: pd.Series, kind: str) -> None:
        known = evidence(Selection(data, disease, site, without=study, cohorts=cohorts).records)
        known = known[known["strength"] != ""].join(held_out.rename("held_out"), how="inner")
        agrees = known["direction"] == known["held_out"]
        rows.append(known[["strength"]].assign(kind=kind, agrees=agrees))

    votes = data.votes().query("site != 'unknown' and up + down > 0")
    for (disease, site), own in votes.groupby(["disease", "site"]):
        studies = own["studies"].str.split("; ").explode().unique()
        records = Selection(data, data.ask(disease, subtypes=False), site).records
        for study in studies if len(studies) > 1 else ():
            said = evidence(records[records["study"] == study]).query("up + down > 0")
            graded(disease, site, study, said["direction"], "a paper's report")
    independent = cohorts.independent()
    for cohort, disease, study in cohorts.table[["cohort", "disease", "study"]].to_numpy():
        if disease in data.diseases:
            effects = pooled(independent.common().query(f"cohort == {cohort!r} and z != 0"))
            ways = (effects["pooled"] > 0).map({True: "increase", False: "decrease"})
            graded(disease, "gut", study, ways, "a cohort's sign")
            graded(
                disease, "gut", study, ways[effects["pooled_low"] * effects["pooled_high"] > 0], "its sign at p < 0.05"
            )

    found = pd.concat(rows).groupby(["strength", "kind"], sort=False)["agrees"].agg(["mean", "size"])
    cells = found["mean"].map("{:.0%}".format) + found["size"].map(" of {:,}".format)
    publish("evidence.md", "strengths", cells.unstack().loc[list(STRENGTHS)].rename_axis("agrees with"))


def reciprocal_rank(scores: pd.Series, truth: str, candidates: list[str]) -> float:
    """Tied diseases share their places."""
    scores = scores.reindex(candidates).fillna(-np.inf)
    above, tied = (scores > scores[truth]).sum(), (scores == scores[truth]).sum()
    return float(np.mean(1 / np.arange(above + 1, above + tied + 1)))


def naming() -> None:
    """Each paper's list of gut genera is matched against all other papers."""
    data = mda.load("combined")
    records = data.at_site("gut").at_rank("genus").records.dropna(subset="study")
    lists = dict(iter(records.groupby(["disease", "study"])))
    sets = {key: set(own["microbe"]) for key, own in lists.items()}
    papers = records.groupby("disease")["study"].nunique()
    candidates, rows = list(papers.index[papers >= LEAST_PAPERS]), []
    for (disease, study), own in lists.items():
        if disease not in candidates or len(sets[disease, study]) < LEAST_GENERA:
            continue
        genera, ways = set(own["microbe"]), own.groupby("direction")["microbe"].unique()
        signed = {"up": ways.get("increase", []), "down": ways.get("decrease", []), "without": study, "data": data}
        alike = [
            (other, len(genera & theirs) / len(genera | theirs))
            for (other, paper), theirs in sets.items()
            if paper != study
        ]
        scores = {
            "`enrich(up=, down=, site=)`": mda.enrich(**signed, site="gut").set_index("disease")["score"],
            "with no site given": mda.enrich(**signed).set_index("disease")["score"],
            "with no signs": mda.enrich(genera, data, site="gut", without=study).set_index("disease")["score"],
            "hypergeometric test": -mda.enrich(genera, data, background="all", site="gut", without=study).set_index(
                "disease"
            )["p"],
            "nearest list by Jaccard": pd.DataFrame(alike).groupby(0)[1].max(),
            "chance": pd.Series(0.0, candidates),
        }
        rows.append({"disease": disease} | {m: reciprocal_rank(own, disease, candidates) for m, own in scores.items()})
    ranks = pd.DataFrame(rows).set_index("disease")
    table = pd.DataFrame({"by paper": ranks.mean(), "by disease": ranks.groupby("disease").mean().mean()})
    publish("signatures.md", "naming", table.round(3).rename_axis(f"{len(ranks)} lists, {len(candidates)} diseases"))


def nulls(draws: int = 200) -> None:
    """Where nothing is true, the FDR is the share of runs with any finding."""
    data, rng, found = mda.load("combined"), np.random.default_rng(0), {}
    gut = data.at_site("gut").at_rank("genus").records.dropna(subset="study")
    gut = gut.drop_duplicates(["disease", "study", "microbe"])[["disease", "study", "microbe", "direction"]]
    best = gut.groupby("disease")["study"].nunique().nlargest(10).index

    def flipped(draw: int) -> pd.Series:
        """A coin turns all of a paper's signs round, so its taxa still go together, as real ones do."""
        own = data.filter(disease=best[draw % 10])
        records = own.records
        subjects = records["study"].map(people.subjects()).fillna(records["study"])
        turned = subjects.isin([name for name in subjects.dropna().unique() if rng.random() < 0.5])
        opposite = records["direction"].map({"increase": "decrease", "decrease": "increase"})
        table = own.with_records(records.assign(direction=records["direction"].mask(turned, opposite)))
        return mda.signature(best[draw % 10], "gut", data=table, cohorts=mda.Cohorts.none())["fdr"]

    def popular(records: pd.DataFrame, by: list[str]) -> pd.DataFrame:
        weights = records.groupby(by).size()
        drawn = rng.choice(len(weights), rng.integers(5, 41), replace=False, p=weights / weights.sum())
        return weights.index[drawn].to_frame(index=False)

    def signed(_: int) -> pd.Series:
        ways = (
            popular(gut, ["microbe", "direction"]).drop_duplicates("microbe").groupby("direction")["microbe"].unique()
        )
        return mda.enrich(up=ways.get("increase", []), down=ways.get("decrease", []), site="gut", data=data)["fdr"]

    pairs = data.records.drop_duplicates(["disease", "microbe"])
    runs = {
        "`signature`, whole papers' signs flipped": flipped,
        "`enrich`, signed gut genera drawn by their votes": signed,
        "`enrich`, any taxa drawn by their number of diseases": lambda _: mda.enrich(
            popular(pairs, ["microbe"])["microbe"], data
        )["fdr"],
    }
    for name, run in runs.items():
        least = np.array([run(draw).min() for draw in range(draws)])
        found[name] = {f"FDR {level}": (least < level).mean() for level in (0.05, 0.1, 0.2)}
    publish(
        "signatures.md", "nulls", pd.DataFrame(found).T.round(3).rename_axis(f"share of {draws} runs with a finding")
    )


def timed(work, *arguments, **options) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def speed() -> None:
    """On `combined`, and on ten copies of it under other papers' ids."""
    once, rng, table = mda.load("combined"), np.random.default_rng(0), {}
    records = once.full_records.drop(columns="contrast")
    copies = pd.concat([records.assign(study=records["study"] + f"0{n}") for n in range(10)], ignore_index=True)
    taxa = once.microbes[:500]
    mine = pd.DataFrame({"taxon": taxa, "log2FC": rng.normal(size=500), "q": rng.random(500) / 4})
    with tempfile.TemporaryDirectory() as folder:
        mine.to_csv(results := Path(folder, "mine.csv"), index=False)
        copies.to_parquet(large := Path(folder, "large.parquet"))
        for name, source in (("combined", "combined"), ("ten times", str(large))):
            data, hits = mda.dataset(source), mda.read_results(results)
            table[name] = {
                "first question at a site": timed(mda.signature, "asthma", "gut", data=data),
                "`signature`": timed(mda.signature, "colorectal cancer", "gut", data=data),
                "`compare`, 500 taxa": timed(mda.compare, hits, "IBD", "gut", data=data),
                "`agreement`": timed(mda.agreement, "IBD", "gut", data=data),
                "`enrich`, first": timed(mda.enrich, hits.head(50), data, site="gut"),
                "`enrich`, 100 taxa": timed(mda.enrich, hits, data, site="gut"),
            }
            for command in (["signature"], ["compare", results]):
                line = [sys.executable, "-m", "mdalib", *command, "IBD", "--site", "gut", "--dataset", source]
                for _ in range(2):
                    seconds = timed(subprocess.run, line, check=True, capture_output=True)
                table[name][f"`mdalib {command[0]}`, repeated"] = seconds
    publish("performance.md", "signatures", pd.DataFrame(table).round(2).rename_axis("seconds"))


if __name__ == "__main__":
    logging.getLogger("mdalib").setLevel(logging.ERROR)
    for part in sys.argv[1:] or ("textbook", "strengths", "naming", "nulls", "speed"):
        {"textbook": textbook, "strengths": strengths, "naming": naming, "nulls": nulls, "speed": speed}[part]()
