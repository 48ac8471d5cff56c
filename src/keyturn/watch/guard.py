"""Who may talk to the server. Any site in the browser can send it requests, and so can any user of the machine."""

from secrets import compare_digest

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

ADDRESS = "127.0.0.1"


class Guard:
    """Lets a request through only if its path begins with the token, and no other site has made it."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        cause = self._refusal(scope["path"], Headers(scope=scope))
        await (self.app if cause is None else PlainTextResponse(cause, 403))(scope, receive, send)

    def _refusal(self, path: str, headers: Headers) -> str | None:
        host = headers.get("host", "")
        name, _, port = host.partition(":")
        # Another site's name may be made to lead here. The port is free, since a tunnel may change it.
        if name not in (ADDRESS, "localhost") or not (port or "80").isdecimal():
            return f"This server only answers to {ADDRESS}."
        if headers.get("origin") not in (None, f"http://{host}"):
            return "This server only answers its own pages."
        if not compare_digest(path.removeprefix("/").partition("/")[0].encode(), self.token.encode()):
            return "Open the whole address that keyturn watch printed. It changes with each run."
        return None
