"""Starting the studio."""

from __future__ import annotations

import socket
import threading
import warnings
import webbrowser
from collections.abc import Sequence
from contextlib import suppress

import uvicorn

from caricato.artist import Artist
from caricato.errors import CaricatoWarning, OptionError
from caricato.studio.app import create_app

USUAL_PORT = 8517


def serve(
    artist: Artist,
    host: str,
    port: int | None,
    names: Sequence[str],
    origins: Sequence[str],
    browse: bool,
) -> None:
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    app = create_app(artist, [shown, *names], origins)
    listener = _listen(host, port)
    address = f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}/"
    print(f"caricato studio: {address}  (Ctrl-C stops it)", flush=True)
    if browse:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    # An access log would hold the ids, which are the keys to the photos.
    config = uvicorn.Config(app, ws="none", log_level="warning", access_log=False)
    warnings.simplefilter("ignore", CaricatoWarning)  # They can name the people in a photo.
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise OptionError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    # Without this, small answers wait 40 ms for an acknowledgement, and dragging stutters.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
