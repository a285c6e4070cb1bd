"""HTTP: the page's files, and a route for each call of the API."""

import json
import os
import re
import secrets
import signal
import socket
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, get_type_hints

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route

from meldzoo.common.errors import BadInput
from meldzoo.common.signals import handling
from meldzoo.common.validation import brief, validated
from meldzoo.envs.records import MOST_MEGABYTES
from meldzoo.play.web import uploads
from meldzoo.play.web.answers import Failure, Waiting
from meldzoo.play.web.api import Api, calls
from meldzoo.play.web.guard import LOOPBACK, OwnPageOnly
from meldzoo.play.web.helpers import Helpers
from meldzoo.play.web.page_files import PageFiles
from meldzoo.play.web.readiness import NotReady
from meldzoo.play.web.roster import Roster
from meldzoo.play.web.uploads import Upload

USUAL_PORT, LONGEST_NAME = 8765, 255


def run(port: int | None, agents: list[str], networks: list[str], *, opens_browser: bool, clubs_scale: bool) -> None:
    with _listening(port) as listener, closing(Helpers()) as helpers, ExitStack() as stack:
        # Connections inherit this. Without it, an answer's body waits for the acknowledgement of its head.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port, token = listener.getsockname()[1], secrets.token_hex(16)
        app = _app(Api(helpers, Roster(agents, networks, helpers), clubs_scale=clubs_scale), token)
        print(address := f"http://{LOOPBACK}:{port}/?token={token}", flush=True)
        print("Games are saved in this folder. Ctrl-C stops the server.", flush=True)
        if opens_browser:
            _open(address, stack)
        config = uvicorn.Config(app, log_level="warning", ws="none", lifespan="off", timeout_graceful_shutdown=1)
        with handling([signal.SIGTERM], signal.default_int_handler):  # So that it tidies up as after Ctrl-C.
            _Server(config, helpers).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, helpers: Helpers) -> None:
        super().__init__(config)
        self._helpers = helpers

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """The helpers go first, or it would wait for the requests that wait for them."""
        self._helpers.close()
        await super().shutdown(sockets)


def _open(address: str, stack: ExitStack) -> None:
    """Through a private file, since any user can read a browser's command line.

    It lies beside the games if it can, because Ubuntu's browsers may not read the folder for temporary files.
    """
    private = TemporaryDirectory(prefix="meldzoo-link-", dir=Path.cwd() if os.access(".", os.W_OK) else None)
    link = Path(stack.enter_context(private), "meldzoo.html")
    link.write_text(f'<meta http-equiv="refresh" content="0;url={address}">')
    Thread(target=webbrowser.open, args=[link.as_uri()], daemon=True).start()


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as fault:
        if port is None:
            return _listening(0)
        raise BadInput(f"cannot listen on port {port}: {fault.strerror}") from None


def _app(api: Api, token: str) -> Starlette:
    routes = [Route(f"/api/{name}", partial(_answer, getattr(api, name)), methods=["POST"]) for name in calls()]
    return Starlette(routes=[*routes, Mount("/", PageFiles())], middleware=[Middleware(OwnPageOnly, token)])


async def _answer(call: Callable[[Any], object], request: Request) -> Response:
    try:
        with ExitStack() as stack:
            model = next(iter(get_type_hints(call).values()))  # That of its one parameter.
            argument = await (_upload(request, stack) if model is Upload else _fields(request, model))
            status, answer = 200, await run_in_threadpool(call, argument)
    except NotReady as waiting:
        status, answer = 202, Waiting(doing=str(waiting), share=waiting.share)
    except (BadInput, OSError) as fault:
        status, answer = 400 if isinstance(fault, BadInput) else 500, Failure(error=str(fault))
    return Response(json.dumps(answer, default=asdict), status, media_type="application/json")


async def _receive(request: Request, write: Callable[[bytes], object], most_megabytes: int) -> None:
    size, most = 0, most_megabytes * 10**6
    if int(request.headers.get("content-length", 0)) <= most:
        async for chunk in request.stream():
            if (size := size + len(chunk)) > most:
                break
            write(chunk)
        else:
            return
    raise BadInput(f"that file is refused: it is larger than {most_megabytes:,} MB")


async def _upload(request: Request, stack: ExitStack) -> Upload:
    """The query has the file's `name`, and the number of the `game`."""
    path, query = Path(stack.enter_context(TemporaryDirectory(prefix="meldzoo-")), "upload"), request.query_params
    if not re.fullmatch("[0-9]{1,9}", game := query.get("game", "1")):
        raise BadInput(f"a game's number is a whole number from 1 on, not {brief(game)}")
    with path.open("wb") as file:
        await _receive(request, file.write, uploads.MOST_MEGABYTES)
    return Upload(path, query.get("name", "")[:LONGEST_NAME], int(game))


async def _fields(request: Request, model: Any) -> Any:
    await _receive(request, (body := bytearray()).extend, MOST_MEGABYTES)
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise BadInput("the request is not a JSON object")
    return validated(model, fields, "field")
