"""Starts a studio on loopback for a benchmark."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import httpx


@contextmanager
def studio() -> Iterator[tuple[httpx.Client, int]]:
    """A client, and the server's process id."""
    command = [sys.executable, "-m", "caricato", "studio", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[2]
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                yield client, server.pid
        finally:
            server.terminate()
