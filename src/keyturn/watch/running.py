"""Runs the parts of `keyturn watch` together, until Ctrl-C."""

import asyncio
from socket import socket

import uvicorn

from keyturn.watch import saves
from keyturn.watch.checking import Request
from keyturn.watch.entries import Entries, Listener
from keyturn.watch.guard import Guard
from keyturn.watch.project import Project
from keyturn.watch.server import Server
from keyturn.watch.workers import Workers


async def watch(request: Request, listener: Listener, listening: socket, token: str) -> None:
    workers = Workers()
    try:
        async with asyncio.TaskGroup() as tasks:
            project = Project(request, Entries(listener), workers, tasks)
            tasks.create_task(saves.follow(project))
            await _serve(Guard(Server(project).app(token), token), listening)
            raise InterruptedError  # which ends the other tasks
    except* InterruptedError:
        pass
    except* Exception as errors:  # such as a closed standard output
        raise errors.exceptions[0] from None
    finally:
        await workers.close()


async def _serve(app: Guard, listening: socket) -> None:
    """Open pages are always waiting for an answer, so the end does not wait for them."""
    config = uvicorn.Config(
        app, ws="none", lifespan="off", log_config=None, log_level="critical", timeout_graceful_shutdown=0
    )
    await uvicorn.Server(config).serve([listening])
