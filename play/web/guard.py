"""Keeping other sites and other users out.

A page elsewhere can make the browser call this server, and any user of the machine can reach its port. So a request
must come from our own page, and must have the token that is in the printed address.
"""

import re
import secrets

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?")  # With any port, which may be a forwarded one.
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class OwnPageOnly:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and not (self._is_from_own_page(scope) and self._has_token(scope)):
            app = PlainTextResponse("meldzoo answers only its own page, at the whole address that it printed.", 403)
        await app(scope, receive, send_with_headers)

    def _has_token(self, scope: Scope) -> bool:
        """The page's scripts and styles need none. A cookie would not do, since it also goes to other ports."""
        given = QueryParams(scope["query_string"]).get("token", "")
        is_asset = scope["method"] == "GET" and scope["path"].endswith((".css", ".js", ".svg"))
        return is_asset or secrets.compare_digest(given.encode(), self._token.encode())

    def _is_from_own_page(self, scope: Scope) -> bool:
        """Another site may link to the page, and no more."""
        headers, path = Headers(scope=scope), scope["path"]
        own = f"http://{headers.get('host')}"
        is_from_here = path == "/" or headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        return bool(OWN_HOST.fullmatch(headers.get("host", ""))) and headers.get("origin", own) == own and is_from_here
