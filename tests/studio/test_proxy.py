"""The studio behind nginx, with its defaults and with the manual's configuration."""

import os
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path

import httpx
import pytest

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
pytestmark = pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="needs nginx")
MANUAL = Path(__file__).parents[2] / "docs" / "studio.md"
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    {temporary}
    server {{
        listen 127.0.0.1:{port};
        location /defaults/ {{ proxy_pass {address}/; }}
        location /no-port/ {{ proxy_pass {address}/; proxy_set_header Host $host; }}
        {advised}
    }}
}}
"""


@pytest.fixture(scope="module")
def visitor(address, tmp_path_factory):
    """Sends what a page at http://studio.test:PORT would, to nginx on loopback."""
    folder = tmp_path_factory.mktemp("nginx")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    advised = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        CONFIGURATION.format(
            temporary=" ".join(f"{kind}_temp_path {kind};" for kind in kinds),
            port=port,
            address=address,
            advised=advised.replace("http://127.0.0.1:8517", address),
        )
    )
    headers = {"host": f"studio.test:{port}", "origin": f"http://studio.test:{port}"}
    url = f"http://127.0.0.1:{port}"
    with (
        subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx,
        httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False) as client,
    ):
        try:
            while not (folder / "nginx.pid").exists():  # It is written once nginx listens.
                assert nginx.poll() is None
                time.sleep(0.02)
            yield client
        finally:
            nginx.terminate()


@pytest.mark.parametrize("path", ["/defaults", "/no-port"])
def test_a_proxy_that_changes_the_host_is_told_what_to_set(visitor, path):
    refusal = visitor.post(f"{path}/api/photos", content=b"")
    assert refusal.status_code == 403
    assert "proxy_set_header Host $http_host" in refusal.json()["error"]


def test_the_manuals_configuration_serves_the_page_and_large_photos(visitor, astronaut):
    assert "main.js" in visitor.get("/caricato/").text
    large = astronaut.read_bytes() + bytes(3_000_000)
    assert visitor.post("/caricato/api/photos", content=large).status_code == 201


def test_openapi_names_its_server_under_a_sub_path(visitor):
    document = visitor.get("/caricato/openapi.json")
    server = document.url.join(document.json()["servers"][0]["url"])
    assert server.path == "/caricato/"
    assert visitor.get(server.join("api/model")).json()["styles"]


@pytest.mark.parametrize("headers", [{"host": "other.test"}, {"origin": "http://other.test"}])
def test_other_sites_stay_out_behind_the_proxy(visitor, headers):
    assert visitor.get("/caricato/api/model", headers=headers).status_code == 403
