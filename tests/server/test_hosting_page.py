"""docs/hosting.md is true: its numbers are the code's, and its set-ups work as they are written."""

import asyncio
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from mazerace.errors import NoConnection
from mazerace.protocol import wire
from mazerace_client.player import Player, join
from mazerace_server import limits
from tests.support.online import escape, eventually, local_server
from tests.support.terminal import MAZERACE

PAGE = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text(encoding="utf-8")
UNITS = {"": 1, " s": 1000, " KiB": 2**10, " MiB": 2**20}


def block(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {' and '.join(missing)}")


def test_every_limit_is_on_the_page_once_with_its_value():
    in_code = {
        name: list(value) if isinstance(value, limits.Rate) else [value]
        for name, value in (vars(limits) | vars(wire)).items()
        if name.isupper()
        and name[0] != "_"
        and isinstance(value, int | limits.Rate)
        and name not in ("VERSION", "MAX_EXITS")
    }
    listed = []
    for words, constants in re.findall(r"^\|(.*)\| (`[A-Z_`, ]+`) \|$", PAGE, re.MULTILINE):
        names = re.findall(r"\w+", constants)
        numbers = [float(number) * UNITS[unit] for number, unit in re.findall(r"(\d[\d.]*)( s\b| .iB|)", words)]
        assert numbers == [number for name in names for number in in_code[name]], names
        listed += names
    assert sorted(listed) == sorted(in_code)


@needs("systemd-analyze")
def test_the_service_unit_is_valid(tmp_path):
    unit = tmp_path / "mazerace.service"
    unit.write_text(block("ini").replace("/opt/mazerace/bin/mazerace", MAZERACE))
    checked = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert checked.returncode == 0 and unit.name not in checked.stderr, checked.stderr


@contextmanager
def nginx(folder, upstream):
    """The page's own server block, with only its ports and paths changed. Gives its port."""
    # Bound but not listening, it keeps the port from others and lets nginx have it.
    reserved = socket.socket()
    reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
    reserved.bind(("127.0.0.1", 0))
    port = reserved.getsockname()[1]
    certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=maze"
    names = "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    subprocess.run(f"{certify} {names}".split(), cwd=folder, check=True, capture_output=True)
    site = block("nginx").replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8765", f":{upstream}")
    site = site.replace("/etc/letsencrypt/live/maze.example.org", str(folder))
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {scratch} {site} }}"
    )
    with reserved, subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            yield port
        finally:
            process.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@needs("nginx", "openssl")
async def test_a_race_through_nginx_and_tls(tmp_path, monkeypatch):
    async with local_server("S..E", password="sesame", proxied=True) as server:
        with nginx(tmp_path, server.port) as port:
            url = f"wss://127.0.0.1:{port}"
            await eventually(lambda: is_listening(port))
            with pytest.raises(NoConnection, match="CERTIFICATE_VERIFY_FAILED"):
                await Player(url, "Mei", "sesame").link.open()
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "fullchain.pem"))

            async with join(url, "Mei", password="sesame") as mei:
                await mei.next_race()
                await escape(mei)
                assert (await mei.results()).racers[0].outcome.steps == 3

            async with Player(url, "Imp", "sesame", headers={"X-Forwarded-For": "192.0.2.1"}):
                assert {session.address for session in server.rooms.sessions.values()} == {"127.0.0.1"}

            reader, writer = await asyncio.open_connection("127.0.0.1", port, ssl=ssl.create_default_context())
            writer.write(b"GET /health HTTP/1.0\r\n\r\n")
            assert re.fullmatch(rb"HTTP/1.1 200 .*\r\n\r\nok\n", await reader.read(), re.DOTALL)
            writer.close()
