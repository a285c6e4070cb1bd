import asyncio
import mimetypes
from unittest.mock import Mock

import pytest
from starlette.datastructures import Headers

from meldzoo.play.web.page_files import CONTENT_TYPES, PAGE
from meldzoo.play.web.server import _app


def content_type_of(path):
    """The server's application is called in this process, where `mimetypes` can be mocked."""
    scope = {
        "type": "http",
        "method": "GET",
        "path": path,
        "query_string": b"token=a",
        "headers": [(b"host", b"localhost")],
    }
    sent = []

    async def send(message):
        sent.append(message)

    asyncio.run(_app(Mock(), "a")(scope, asyncio.Event().wait, send))
    assert sent[0]["status"] == 200
    return Headers(raw=sent[0]["headers"])["content-type"]


@pytest.mark.lowest
@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/", "text/html; charset=utf-8"),
        ("/main.js", "text/javascript; charset=utf-8"),
        ("/page.css", "text/css; charset=utf-8"),
        ("/icon.svg", "image/svg+xml"),
    ],
)
def test_a_file_has_its_own_type_though_the_system_calls_it_plain_text(path, expected, monkeypatch):
    mimetypes.init()
    for suffix in (".html", ".js", ".css", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("main.js")[0] == "text/plain"
    assert content_type_of(path) == expected


def test_every_kind_of_file_on_the_page_has_a_type():
    assert {path.suffix for path in PAGE.glob("[!.]*")} == set(CONTENT_TYPES)
