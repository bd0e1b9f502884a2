"""The Prefect server that a flow reports to: the user's own, the one of `make ui`, or a private one."""

import gc
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from textlapse.errors import InputError, TextlapseError
from textlapse.storage.files import atomic

_LOOPBACK = "127.0.0.1"
_DATABASE = "PREFECT_SERVER_DATABASE_CONNECTION_URL"


def _home() -> Path:
    home = Path(os.environ["PREFECT_HOME"])
    home.mkdir(parents=True, exist_ok=True)
    return home


def _api_url(port: int) -> str:
    return f"http://{_LOOPBACK}:{port}/api"


@contextmanager
def connected() -> Iterator[None]:
    """Name a server in the environment. Enter before importing Prefect, which reads it once."""
    # A proxy set for the internet cannot reach this machine's loopback.
    os.environ["no_proxy"] = f"{os.environ.get('no_proxy') or os.environ.get('NO_PROXY', '')},{_LOOPBACK}"
    if os.environ.get("PREFECT_API_URL"):
        yield
    elif port := _ui_port():
        os.environ["PREFECT_API_URL"] = _api_url(port)
        yield
    else:
        with private_server() as port:
            os.environ["PREFECT_API_URL"] = _api_url(port)
            os.environ["PREFECT_LOGGING_TO_API_ENABLED"] = "false"
            # The first request waits for the server to start, which on a busy machine can take minutes.
            os.environ.setdefault("PREFECT_API_REQUEST_TIMEOUT", "600")
            yield


def serve_ui(port: int) -> None:
    """Serve until interrupted, leaving the port where this checkout's flows look for it."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as fault:
        raise InputError(
            f"Cannot use port {port} ({os.strerror(fault.errno or 0)}). Give another."
        ) from fault
    port = listener.getsockname()[1]
    os.environ["PREFECT_API_URL"] = _api_url(port)
    with atomic(_home() / "ui-port") as partial:
        partial.write_text(str(port))
    print(f"The Prefect UI is at http://{_LOOPBACK}:{port}/runs. Ctrl-C stops it.", flush=True)
    try:
        _serve(listener, private=False)
    finally:
        (_home() / "ui-port").unlink(missing_ok=True)


def _ui_port() -> int | None:
    try:
        port = int((_home() / "ui-port").read_text())
        connection = HTTPConnection(_LOOPBACK, port, timeout=60)  # It may still be starting.
        connection.request("GET", "/api/health")
        with connection.getresponse() as response:
            return port if response.status == 200 else None
    except (OSError, HTTPException):
        return None


@contextmanager
def private_server() -> Iterator[int]:
    """Unlike Prefect's temporary server, this one starts while the flow imports, and keeps nothing.

    The port listens from the start, so the flow's first request waits in its queue.
    """
    if sys.platform == "win32":
        raise InputError("Batches and the pipeline run on Linux and macOS. On Windows, run them in WSL.")
    with TemporaryDirectory(prefix="textlapse-") as scratch, socket.create_server((_LOOPBACK, 0)) as listener:
        database = Path(scratch, "prefect.db")
        settings = {
            _DATABASE: _database_url(database),
            "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "false",
            "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
            "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
            "PREFECT_UI_ENABLED": "false",
        }
        shutil.copyfile(_empty_database(), database)
        with subprocess.Popen(
            [sys.executable, "-m", __name__, str(listener.fileno())],
            cwd=Path(__file__).parents[2],
            env=os.environ | settings,
            pass_fds=[listener.fileno()],
            stdin=subprocess.PIPE,
            start_new_session=True,  # It must outlast Ctrl-C, to hear how the flow ended.
        ):
            port = listener.getsockname()[1]
            listener.close()  # If the server dies, requests are then refused and do not hang.
            yield port


def _empty_database() -> Path:
    """Prefect's migrations take longer than all the rest of a server's start, so their result is kept."""
    empty = _home() / f"empty-{version('prefect')}.db"
    if not empty.exists():
        with TemporaryDirectory(prefix="textlapse-") as scratch, atomic(empty) as partial:
            migrated = Path(scratch, "prefect.db")
            done = subprocess.run(
                [sys.executable, "-m", "prefect", "server", "database", "upgrade", "--yes"],
                env=os.environ | {_DATABASE: _database_url(migrated)},
                capture_output=True,
                errors="replace",
            )
            if done.returncode:
                cause = (done.stdout + done.stderr).strip().rpartition("\n")[2]
                raise TextlapseError(f"Prefect cannot make its database ({cause}). Run `make setup` again.")
            # Part of it may still lie in SQLite's log.
            with closing(sqlite3.connect(migrated)) as source, closing(sqlite3.connect(partial)) as copy:
                source.backup(copy)
    return empty


def _database_url(path: Path) -> str:
    return f"sqlite+aiosqlite:///{path}"


def _serve(listener: socket.socket, *, private: bool) -> None:
    os.environ["PREFECT_SERVER_CORS_ALLOWED_ORIGINS"] = f"http://{_LOOPBACK}:{listener.getsockname()[1]}"
    # The UI then asks the address that it was loaded from, be that localhost or the end of a tunnel.
    os.environ["PREFECT_SERVER_UI_API_URL"] = "/api"
    import uvicorn
    from prefect.server.api.server import create_app

    from flows.runtime.origin import own_origin_only

    app = own_origin_only(create_app(ephemeral=private, webserver_only=private, final=True))
    # Clients give up an idle connection first, and so never send into one that is being closed.
    uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_keep_alive=120)).run(sockets=[listener])


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    # Collecting garbage at the usual rate takes a quarter of the server's start.
    gc.set_threshold(50_000)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _serve(socket.socket(fileno=int(sys.argv[1])), private=True)
