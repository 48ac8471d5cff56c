"""Running `keyturn watch` as a user would."""

import json
import os
import signal
import subprocess
import sys
import time
from http.client import HTTPConnection
from queue import SimpleQueue
from threading import Thread
from urllib.parse import urlsplit

PATIENCE = 60  # seconds. Nothing is timed: a test that waits so long has failed.


class Watch:
    def __init__(self, folder, *words):
        command = [sys.executable, "-P", "-m", "keyturn", "watch", "--no-browser", *map(str, words)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen(command, cwd=folder, encoding="utf-8", **pipes)
        self.output, self.errors = SimpleQueue(), SimpleQueue()
        for pipe, lines in (self.process.stdout, self.output), (self.process.stderr, self.errors):
            Thread(target=_pass_on, args=(pipe, lines), daemon=True).start()
        self.address = self.line()
        self.parts = urlsplit(self.address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def line(self):
        return self.output.get(timeout=PATIENCE)

    def error(self):
        return self.errors.get(timeout=PATIENCE)

    def verdicts(self, count):
        """The next JSON objects, by level."""
        return {each["level"].replace(os.sep, "/"): each for each in (json.loads(self.line()) for _ in range(count))}

    def moves(self, count):
        return {level: each["moves"] for level, each in self.verdicts(count).items()}

    def request(self, path, body=None, **headers):
        """`path` follows the address, unless it begins with a slash."""
        connection = HTTPConnection(self.parts.hostname, self.parts.port, timeout=PATIENCE)
        path = path if path.startswith("/") else self.parts.path + path
        connection.request("GET" if body is None else "POST", path, body, headers)
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    def rows_once(self, holds):
        """The list's rows by name, as soon as they pass a test."""
        serial, rows = -1, {}
        while True:
            batch = json.loads(self.request(f"changes?since={serial}")[1])
            serial, rows = batch["serial"], rows | {row["id"]: row for row in batch["rows"]}
            if holds(listed := {rows[id]["name"].replace(os.sep, "/"): rows[id] for id in batch["order"]}):
                return listed

    def interrupt(self):
        """The exit status, and the lines that have not been read."""
        self.process.send_signal(signal.SIGINT)
        status = self.process.wait(PATIENCE)
        return status, list(iter(self.line, None)), list(iter(self.error, None))


def _pass_on(pipe, lines):
    with pipe:
        for line in pipe:
            lines.put(line.removesuffix("\n"))
    lines.put(None)


def wait_until(holds):
    end = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < end
        time.sleep(0.02)


def save(path, text):
    """Through a temporary file, as careful editors do."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.swp")
    temporary.write_text(text, encoding="utf-8")
    temporary.replace(path)
