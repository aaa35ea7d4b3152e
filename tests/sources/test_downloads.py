import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest

import mdalib as mda
from mdalib.errors import DataUnavailable
from mdalib.sources import downloads

CONTENT = b"a table\n" * 100


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(404 if self.path == "/missing" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/cut": CONTENT[:50], "/corrupt": CONTENT.upper()}.get(self.path, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked, checksum = [], hashlib.sha256(CONTENT).hexdigest()
        files = {
            name: (checksum, f"http://127.0.0.1:{running.server_port}/{name}")
            for name in ("good", "cut", "corrupt", "missing")
        }
        monkeypatch.setattr(downloads, "registry", lambda: files)
        monkeypatch.delenv("MDALIB_DATA")
        monkeypatch.setenv("MDALIB_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=running.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield running
        running.shutdown()


def test_a_file_is_downloaded_once_and_again_if_it_is_damaged(server):
    assert downloads.fetch("good").read_bytes() == downloads.fetch("good").read_bytes() == CONTENT
    assert server.asked == ["/good"]
    downloads.fetch("good").write_bytes(b"junk")
    assert downloads.fetch("good").read_bytes() == CONTENT


@pytest.mark.parametrize("name", ["cut", "corrupt", "missing"])
def test_a_bad_download_is_never_kept(server, tmp_path, name):
    with pytest.raises(DataUnavailable, match=f"save http.*/{name} as .*downloads"):
        downloads.fetch(name)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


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
