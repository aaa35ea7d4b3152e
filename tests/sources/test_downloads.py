import hashlib
import socket

import pandas as pd
import pytest
import serving

import mdalib as mda
from mdalib import downloads
from mdalib.errors import DataUnavailable

CONTENT = b"a table\n" * 100
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def server(monkeypatch, tmp_path):
    with serving.serve() as running:
        running.answers["/good"], running.pauses = [CONTENT], []
        files = {name: (CHECKSUM, f"{running.address}/good") for name in ("good", "hmdad/HMDAD.txt")}
        monkeypatch.setattr(downloads, "registry", lambda: files)
        monkeypatch.setattr(downloads, "sleep", running.pauses.append)
        monkeypatch.delenv("MDALIB_DATA")
        monkeypatch.setenv("MDALIB_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield running


def test_a_file_is_downloaded_once_and_again_if_it_is_damaged(server):
    assert downloads.fetch("good").read_bytes() == downloads.fetch("good").read_bytes() == CONTENT
    assert server.asked == ["/good"]
    downloads.fetch("good").write_bytes(b"junk")
    assert downloads.fetch("good").read_bytes() == CONTENT


def test_a_busy_slow_or_cut_answer_is_tried_again_after_a_pause(server, monkeypatch):
    monkeypatch.setattr(downloads, "TIMEOUT", (5, 1))
    server.answers["/good"] = [503, 429, "cut", "silence", CONTENT]
    assert downloads.fetch("good").read_bytes() == CONTENT
    assert server.pauses == [1, 7, 4, 8]  # the 429 asks for seven seconds


@pytest.mark.parametrize(("answer", "tries"), [("cut", 6), (b"junk", 6), (429, 6), (404, 1)])
def test_a_bad_download_is_never_kept(server, tmp_path, answer, tries):
    server.answers["/good"] = [answer]
    with pytest.raises(mda.UserError, match=r"save http.*/good as .*downloads"):
        downloads.fetch("good")
    assert len(server.asked) == tries and not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_simulated_data_stands_in_only_where_no_server_answers(server, monkeypatch):
    server.answers["/good"] = [429]
    with pytest.raises(mda.UserError, match="HTTP 429"):
        mda.dataset()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setattr(downloads, "registry", lambda: {"hmdad/HMDAD.txt": (CHECKSUM, address)})
        assert mda.dataset().name == "simulated"


def test_with_mdalib_data_nothing_is_downloaded(server, monkeypatch, tmp_path):
    monkeypatch.setenv("MDALIB_DATA", str(tmp_path))
    with pytest.raises(DataUnavailable, match="good is not in the folder"):
        downloads.fetch("good")
    (tmp_path / "good").write_bytes(b"edited")
    with pytest.raises(DataUnavailable, match="differs from the pinned copy"):
        downloads.fetch("good")
    assert server.asked == []


def test_only_an_unnamed_data_set_is_replaced_by_the_simulated(no_data, caplog):
    assert mda.dataset().name == "simulated" and "Using simulated data" in caplog.text
    with pytest.raises(DataUnavailable, match=r"hmdad/HMDAD\.txt"):
        mda.dataset("hmdad")
    with pytest.raises(mda.UserError, match="did you mean 'hmdad'"):
        mda.dataset("hmdda")


def test_a_users_table_is_read_offline(no_data):
    data = mda.read(pd.DataFrame({"disease": ["IBD", "Sarcoidosis"], "microbe": "Prevotella"}))
    assert data.disease_info["disease_id"].isna().tolist() == [False, True]
    assert "not looked up in MeSH" in data.summary()["reason"].iloc[-1]
