import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from foldwise.files import folder_checksum
from foldwise.messages import Problem
from foldwise.read.fetch import fetch_file, fetch_folder
from foldwise.study.table_keys import Download

CONTENT = b"a,b\n1,2\n"


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.asked.count(self.path) <= self.server.refusals.get(self.path, 0):
            self.send_response(429)
            self.send_header("Retry-After", "0")
            self.end_headers()
        else:
            super().do_GET()

    def copyfile(self, source, target):
        target.write(source.read(3 if "cut" in self.path else -1))


@pytest.fixture
def server(tmp_path):
    (tmp_path / "site/lists").mkdir(parents=True)
    for name in ("t.csv", "cut.csv", "lists/from_a@b.txt"):
        (tmp_path / "site" / name).write_bytes(CONTENT)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "site")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.asked, server.refusals = [], {}
        server.download = Download(
            url=f"http://127.0.0.1:{server.server_port}", sha256=hashlib.sha256(CONTENT).hexdigest()
        )
        yield server
        server.shutdown()


def test_a_file_is_downloaded_once_and_no_network_is_explained(tmp_path, server):
    fetch_file(tmp_path / "t.csv", server.download, None)
    server.shutdown()
    server.server_close()
    fetch_file(tmp_path / "t.csv", server.download, None)
    assert (tmp_path / "t.csv").read_bytes() == CONTENT
    with pytest.raises(Problem, match="no network.*--config mirror="):
        fetch_file(tmp_path / "other/t.csv", server.download, None)
    fetch_file(tmp_path / "other/t.csv", server.download, str(tmp_path / "site"))
    assert (tmp_path / "other/t.csv").read_bytes() == CONTENT


def test_a_cut_off_or_changed_download_is_not_kept(tmp_path, server):
    with pytest.raises(Problem, match="Could not download"):
        fetch_file(tmp_path / "cut.csv", server.download, None)
    with pytest.raises(Problem, match="checksum"):
        fetch_file(tmp_path / "t.csv", Download(url=server.download.url, sha256="0" * 64), None)
    assert not list(tmp_path.glob("*.csv"))


def test_a_folder_appears_only_when_it_is_whole(tmp_path, server):
    download = Download(url=server.download.url, sha256=folder_checksum((tmp_path / "site/lists").iterdir()))
    with pytest.raises(Problem, match="0 files"):
        fetch_folder(tmp_path / "lists", ["absent.txt"], download, None)
    assert not (tmp_path / "lists").exists()
    fetch_folder(tmp_path / "lists", ["from_a@b.txt", "absent.txt", "../t.csv"], download, None)
    assert [path.name for path in (tmp_path / "lists").iterdir()] == ["from_a@b.txt"]


def test_a_busy_server_is_asked_again_and_what_has_arrived_is_kept(tmp_path, server):
    (tmp_path / "site/lists/b.txt").write_bytes(CONTENT)
    download = Download(url=server.download.url, sha256=folder_checksum((tmp_path / "site/lists").iterdir()))
    server.refusals["/lists/b.txt"] = 7
    with pytest.raises(Problem, match="busy: run again"):
        fetch_folder(tmp_path / "lists", ["from_a@b.txt", "b.txt"], download, None)
    assert len(fetch_folder(tmp_path / "lists", ["from_a@b.txt", "b.txt"], download, None)) == 2
    assert server.asked.count("/lists/from_a@b.txt") == 1


def test_a_folder_that_also_holds_other_peoples_files_is_whole(tmp_path, server):
    folder = tmp_path / "site/lists"
    download = Download(url=server.download.url, sha256=folder_checksum(folder.iterdir()))
    (folder / "from_other.txt").write_bytes(CONTENT)
    assert fetch_folder(folder, ["from_a@b.txt"], download, None) == [folder / "from_a@b.txt"]
