import io

import pandas as pd
import pytest
from tables import papers

import mdalib as mda
from mdalib import cli
from mdalib.sources.results import examples

KNOWN = "\n".join(
    f"Asthma {n} Dorea+ Rothia- Gemella+ Veillonella- Alistipes+ Blautia{'+-'[n % 2]}" for n in range(1, 5)
)


def results(**effects):
    rows = [(name.replace("_", " "), effect, 0.01 if abs(effect) >= 1 else 0.6) for name, effect in effects.items()]
    return pd.DataFrame(rows, columns=["taxon", "log2FC", "q"])


def test_every_verdict_and_what_was_not_found():
    mine = results(Dorea=1, Rothia=2, Blautia=1, Prevotella=-1, Nonesuch=1, Gemella_morbillorum=-1, Veillonella=-0.3)
    data = mda.read(papers(KNOWN))
    table = mda.compare(mine, "asthma", data=data, cohorts=mda.Cohorts.none())
    assert dict(table[["microbe", "verdict"]].to_numpy()) == {
        "Dorea": "replicates",
        "Rothia": "contradicts",
        "Blautia": "disputed",
        "Prevotella": "new",
        "Gemella morbillorum": "genus contradicts",
        "Nonesuch": "unresolved",
    }
    assert table.dropna(subset="genus_verdict")[["genus_verdict", "genus_up"]].to_numpy().tolist() == [
        ["contradicts", 4]
    ]
    assert [table.attrs[name] for name in ("agree", "disagree", "p", "flipped")] == [1, 1, 0.75, False]
    missed = mda.not_found(mine, "asthma", data=data)  # Alistipes was not tested
    assert missed[["microbe", "down", "your_effect"]].to_numpy().tolist() == [["Veillonella", 4, -0.3]]
    assert mda.compare(mine, "asthma", data=data, without=[1, 3]).query("microbe == 'Blautia'")["verdict"].item() == (
        "replicates"
    )


def test_flipped_signs_are_warned_of(caplog):
    mine, data = results(Dorea=-1, Rothia=1, Gemella=-1, Veillonella=1, Alistipes=-1), mda.read(papers(KNOWN))
    assert mda.compare(mine, "asthma", data=data).attrs["flipped"] and "may be flipped" in caplog.text
    assert mda.compare(mine, "asthma", data=data, positive="controls").attrs["p"] == pytest.approx(1 / 32)


def test_no_hit_is_an_empty_answer():
    table = mda.compare(results(Dorea=0.2, Rothia=-0.1), "asthma", data=mda.read(papers(KNOWN)))
    assert table.empty and table.attrs["not_found"] == ["Dorea", "Rothia"]


def test_four_tools_give_their_shared_hits_one_verdict(combined, public):
    public(*examples.PARKINSON.values())
    files = examples.examples(combined, "Parkinson's disease").values()
    hits = pd.concat(mda.compare(file, "PD", "gut", without=examples.PARKINSON_PAPERS) for file in files)
    by_taxon = hits.groupby("given")["verdict"]
    assert (by_taxon.size() > 1).sum() > 15 and by_taxon.nunique().max() == 1
    assert set(hits.query("microbe in ['Akkermansia', 'Roseburia', 'Faecalibacterium']")["verdict"]) == {"replicates"}
    assert not hits["studies"].str.contains("28195358|32566740").any()


def test_the_commands(tmp_path, capsys):
    papers(KNOWN).to_csv(known := tmp_path / "known.csv", index=False)
    results(Dorea=1, Rothia=-0.2).to_csv(mine := tmp_path / "mine.csv", index=False)
    for command, expected in [
        (["signature", "asthma", "--top", "1", "--without", "1"], ["Alistipes", 3]),
        (["compare", str(mine), "asthma"], ["Dorea", 4]),
        (["compare", str(mine), "asthma", "--not-found"], ["Rothia", 0]),
    ]:
        with pytest.raises(SystemExit):
            cli.main([*command, "--dataset", str(known)])
        assert pd.read_csv(io.StringIO(capsys.readouterr().out))[["microbe", "up"]].to_numpy().tolist() == [expected]


def test_what_is_known_from_another_site_is_not_new():
    known = papers("Asthma 1 Dorea+\nAsthma 2 Rothia_mucilaginosa+\nAsthma 3 Gemella+").assign(
        site=["gut", "lung", "lung"]
    )
    table = mda.compare(
        results(Rothia=1, Gemella=1), "asthma", "gut", without=3, data=known, cohorts=mda.Cohorts.none()
    )
    assert table[["microbe", "verdict", "known_elsewhere"]].to_numpy().tolist() == [
        ["Rothia", "reported elsewhere", True],
        ["Gemella", "new", False],
    ]
