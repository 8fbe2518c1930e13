"""Keeps other web sites, which the same browser may have open, away from the camera and the memory."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 16_384
MAX_QUERY_BYTES = 1_024

# Any port, since an SSH tunnel may give another.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Refuses a request that is not the page's own or is too large, and adds the policy to every reply."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal_of(scope)
        app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_with_policy)


def _refusal_of(scope: Scope) -> tuple[int, str] | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    if not _LOCAL_HOST.fullmatch(host):
        return 403, "Open this page as 127.0.0.1 or localhost."
    # Another site's pictures and scripts are fetched with no Origin. Its link to the page itself is harmless.
    is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and scope["path"] != "/"
    if is_foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "Only the page itself may make this request."
    if "transfer-encoding" in headers:
        return 411, "Give the request a Content-Length."
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return 413, f"The request is over {MAX_BODY_BYTES:,} bytes long. Shorten it."
    if len(scope["query_string"]) > MAX_QUERY_BYTES:
        return 414, f"The query is over {MAX_QUERY_BYTES:,} bytes long. Shorten it."
    if scope["method"] == "POST" and headers.get("content-type", "").partition(";")[0] != "application/json":
        return 415, "Send the request as application/json."
    return None
