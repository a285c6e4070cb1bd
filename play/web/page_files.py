"""Serving the files of `page/`."""

from pathlib import Path

from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

PAGE = Path(__file__).with_name("page")
CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


class PageFiles(StaticFiles):
    """Sets each file's content type from our own table, where Starlette would ask `mimetypes`.

    That module reads the system's settings. Windows' registry may map `.js` to `text/plain`, and a browser refuses to
    run a module of that type.
    """

    def __init__(self) -> None:
        super().__init__(directory=PAGE, html=True)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if isinstance(response, FileResponse) and (suffix := Path(response.path).suffix) in CONTENT_TYPES:
            response.headers["Content-Type"] = CONTENT_TYPES[suffix]
        return response
