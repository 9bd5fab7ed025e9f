import re
import subprocess
import sys

import httpx
import pytest
from PIL import Image


@pytest.fixture(scope="session")
def address():
    """One studio on loopback, which also answers to studio.test and to pages of friend.test."""
    command = [sys.executable, "-m", "caricato", "studio", "--no-browser", "--port", "0"]
    command += ["--allow-host", "studio.test", "--allow-origin", "https://Friend.test:443/"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def client(address):
    with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def photo(client, astronaut):
    """The path of a photo that the studio holds."""
    return f"/api/photos/{client.post('/api/photos', content=astronaut.read_bytes()).json()['id']}"


@pytest.fixture(scope="session")
def couple(small):
    both = Image.new("RGB", (520, 300))
    both.paste(small, (0, 0))
    both.paste(small.transpose(Image.Transpose.FLIP_LEFT_RIGHT), (260, 0))
    return both
