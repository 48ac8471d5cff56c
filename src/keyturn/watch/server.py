"""The pages, and what their scripts ask for. A level is known by its entry's number, and never by a path."""

import asyncio
from collections.abc import Awaitable, Callable
from html import escape
from itertools import islice
from string import Template
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route

from keyturn.model.grid import describe
from keyturn.render.document import Host, asset, json_text, policy, style_sheet
from keyturn.support.errors import InternalError, LevelError, printable
from keyturn.watch import playing
from keyturn.watch.entries import Entry
from keyturn.watch.playing import BEST, SOFT_LOCK, Subject
from keyturn.watch.project import Project
from keyturn.watch.verdict import UNCHANGED

_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_RELOADING = {"Refresh": "2"}  # an error in place of a page has no script to notice the save that mends it
_HINT_SECONDS = 0.25, 5.0  # for a first answer, and for a patient one
_MOST_DETAILS = 30  # that a row lists


class Server:
    def __init__(self, project: Project) -> None:
        self.project, self.entries, self.workers = project, project.entries, project.workers
        self._thumbnails = asyncio.Semaphore(1)  # they must leave the cores to the checks

    def app(self, token: str) -> Starlette:
        pages = {"/": self.index, "/changes": self.changes, "/level": self.level, "/thumbnail": self.thumbnail}
        questions = {"/outlook": self.outlook, "/view": self.view}
        routes = [Route(path, _endpoint(handler), methods=["GET"]) for path, handler in pages.items()]
        routes += [Route(path, _endpoint(handler), methods=["POST"]) for path, handler in questions.items()]
        return Starlette(routes=[Mount(f"/{token}", routes=routes)])

    async def index(self, _: Request) -> Response:
        style = style_sheet(_asset("verdict.css") + _asset("index.css"))
        script = "\n".join([asset("dom.js"), _asset("feed.js"), _asset("index.js")])
        title = escape(printable(", ".join(self.project.request.paths)))
        fields = {"policy": policy([script], style, has_server=True), "style": style, "script": script, "title": title}
        return HTMLResponse(Template(_asset("index.html")).substitute(fields))

    async def changes(self, request: Request) -> Response:
        """Waits until something has changed since the answer that had that serial number."""
        since, entries = _number(request, "since"), self.entries
        await entries.changed_since(since)
        rows = [_row(entry) for entry in entries if entry.serial > since]
        order = [entry.id for entry in entries]
        return _json({"serial": entries.serial, "rows": rows, "order": order, "remarks": entries.remarks})

    async def level(self, request: Request) -> Response:
        entry, subject = self._subject(request)
        self.entries.viewed_path = entry.path
        serial = self.entries.serial - 1  # so that the page hears at once whether the level is still listed
        data = {"served": {"row": _row(entry), "serial": serial, "route": subject.route}}
        host = Host(_asset("feed.js") + _asset("served.js"), _asset("verdict.css"), data, is_server=True)
        return HTMLResponse(await self.workers.run(playing.page, subject, host))

    async def thumbnail(self, request: Request) -> Response:
        async with self._thumbnails:
            picture = await self.workers.run(playing.thumbnail, self._subject(request)[1])
        headers = {"Cache-Control": "private, max-age=86400", "Content-Security-Policy": "sandbox"}
        return Response(picture, headers=headers, media_type="image/svg+xml")

    async def outlook(self, request: Request) -> Response:
        subject, names = await self._game(request)
        given, safe = self.project.request.limits, max(-1, min(_number(request, "safe"), len(names)))
        seconds = _HINT_SECONDS[bool(_number(request, "patient"))]
        limits = given._replace(seconds=min(seconds, given.seconds or seconds))
        return _json(await self.workers.run(playing.outlook, subject, names, safe, limits))

    async def view(self, request: Request) -> Response:
        return _json(await self.workers.run(playing.view, *await self._game(request)))

    def _subject(self, request: Request) -> tuple[Entry, Subject]:
        number, known = _number(request, "id"), self.entries.by_id
        if not 0 <= number < len(known) or (checked := known[number].checked) is None:
            raise HTTPException(404, "There is no such level, or it has not been checked yet.")
        return known[number], Subject(checked[0], checked[1].report, request.query_params.get("route", BEST))

    async def _game(self, request: Request) -> tuple[Subject, list[str]]:
        """The level that a page shows, and the names of its player's moves, which the body lists."""
        entry, subject = self._subject(request)
        if _number(request, "version") != entry.version:
            raise HTTPException(409, "the level has changed")
        return subject, (await request.body()).decode(errors="replace").split()


def _endpoint(handler: Callable[[Request], Awaitable[Response]]) -> Callable[[Request], Awaitable[Response]]:
    """Stops the handler, and with it its job, if the browser no longer waits for the answer."""

    async def endpoint(request: Request) -> Response:
        await request.body()
        answer, gone = asyncio.ensure_future(handler(request)), asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([answer, gone], return_when=asyncio.FIRST_COMPLETED)
            response = answer.result() if answer.done() else Response(status_code=204)
        except (LevelError, InternalError) as error:
            status = 422 if isinstance(error, LevelError) else 500
            response = PlainTextResponse(printable(str(error)), status, _RELOADING)
        finally:
            answer.cancel()
            gone.cancel()
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return endpoint


def _number(request: Request, name: str) -> int:
    try:
        return int(request.query_params.get(name, ""))
    except ValueError:
        raise HTTPException(400, f"`{name}` must be a whole number.") from None


def _json(value: object) -> Response:
    return Response(json_text(value), media_type="application/json")


def _asset(name: str) -> str:
    return asset(name, __package__)


def _row(entry: Entry) -> dict[str, Any]:
    """An entry, as feed.js shows it."""
    row = {field: getattr(entry, field) for field in ("id", "error", "version", "save", "change")}
    row |= {"name": printable(entry.name), "isChecking": entry.is_checking, "stamp": "BROKEN" if entry.error else ""}
    row["isAltered"] = entry.change not in ("", UNCHANGED)
    if entry.checked is None:
        return row | {"optimum": "", "details": [], "routes": []}
    verdict = entry.checked[1]
    report = verdict.report
    routes = [(BEST, "Best route")] * (report.route is not None)
    routes += [(SOFT_LOCK, "Soft-lock")] * (report.soft_lock.route is not None)
    routes += [(str(number), f"Bypass of {describe(each.at)}") for number, each in enumerate(report.bypasses, 1)]
    details = list(map(printable, islice(verdict.details(), _MOST_DETAILS)))
    words = {"stamp": row["stamp"] or verdict.stamp, "optimum": verdict.optimum, "details": details}
    return row | words | {"routes": routes}
