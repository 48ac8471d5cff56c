"""Check levels again whenever they are saved, and serve a page on which to play them.

The first line is the page's address. Each level's verdict follows, and again whenever a save changes it. The server
only answers on this machine, and only to that address. Nothing is written to any file.
"""

import argparse
import asyncio
import json
import os
import socket
import webbrowser
from secrets import token_urlsafe
from threading import Thread

from keyturn.cli import check, shared
from keyturn.formats.options import Options, ignore
from keyturn.support.errors import LevelError, printable
from keyturn.watch.checking import Request
from keyturn.watch.entries import Entry
from keyturn.watch.guard import ADDRESS
from keyturn.watch.running import watch
from keyturn.watch.verdict import Verdict

_EXAMPLES = """\
examples:
  keyturn watch levels/
  keyturn watch --rules game.py levels/
  keyturn watch --json --no-browser --port 8000 dungeon.toml

exit status: 2 bad usage, 130 ended by Ctrl-C
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file or a folder")
    parser.add_argument("--json", action="store_true", help="print each verdict as `check --json` does")
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    parser.add_argument("--port", type=_port, default=0, metavar="N", help="default: any that is free")
    check.add_judging_options(parser)


def _port(word: str) -> int:
    if not (word.isdecimal() and len(word) < 6 and int(word) < 2**16):
        raise argparse.ArgumentTypeError(f"{word!r} is not a port: a whole number up to 65535")
    return int(word)


def run(options: argparse.Namespace) -> int:
    request, token = _request(options), token_urlsafe()
    try:
        listening = socket.create_server((ADDRESS, options.port))
    except OSError as error:
        cause = str(error.strerror).partition(" (while ")[0]
        raise shared.UsageError(f"keyturn watch: cannot listen on port {options.port}: {cause}") from None
    with listening:
        address = f"http://{ADDRESS}:{listening.getsockname()[1]}/{token}/"
        print(address, flush=True)
        if not options.no_browser:  # opening some browsers lasts as long as they run
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        asyncio.run(watch(request, _Printer(options), listening, token))
    return shared.INTERRUPTED


def _request(options: argparse.Namespace) -> Request:
    """A broken file may be mended while it is watched, but a name that leads nowhere is most likely mistyped."""
    if "-" in options.paths:
        raise shared.UsageError("keyturn watch: standard input cannot be watched; name a file or a folder")
    for path in filter(None, [*options.paths, options.rules, options.mapping]):
        if not (os.path.isfile(path) or os.path.isdir(path)):
            raise LevelError("cannot be watched: there is no such file or folder", path)
    editors = options.mapping, options.level, options.join, options.start, options.exits
    reading = Options(options.format, options.split_start, *editors, on_refusal=ignore, rules=options.rules)
    judging = options.allow_soft_locks, options.solution, options.strict
    return Request(options.paths, reading, shared.limits_of(options), *judging)


class _Printer:
    """Verdicts go to standard output, and all else to standard error."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.printed: dict[Entry, object] = {}  # what was last said of each
        self.told: set[str] = set()

    def changed(self, entry: Entry) -> None:
        if entry.error:
            if entry.error not in self.printed.values():  # one broken mapping gives many levels the same error
                for line in entry.error.splitlines():
                    shared.complain(line)
            self.printed[entry] = entry.error
        elif entry.checked is not None and entry.is_checking:
            shared.complain(f"{entry.name}: still being checked: {entry.checked[1].optimum}")
            self.printed[entry] = "still being checked"  # so the verdict follows, even if it is as before
        elif entry.final is not None:
            self._print(entry, entry.final)

    def _print(self, entry: Entry, verdict: Verdict) -> None:
        report, options = verdict.report, self.options
        details = list(verdict.details())
        essence = report if options.json else (verdict.stamp, verdict.optimum, report.soft_lock.status, details)
        if essence == self.printed.get(entry):
            return
        self.printed[entry] = essence
        if options.json:
            print(json.dumps(report.as_json() | shared.stats(options, verdict.expansions)), flush=True)
        else:
            line = f"{verdict.stamp} {entry.name}: {verdict.optimum}" + f" ({entry.change})" * bool(entry.change)
            print(*map(printable, [line, *details]), sep="\n  ", flush=True)
            shared.tell_stats(options, entry.name, verdict.expansions)
        shared.tell_notes(options, verdict.notes, self.told)

    def removed(self, entry: Entry) -> None:
        if self.printed.pop(entry, None) and entry.final is not None:
            shared.complain(f"{entry.name}: it is gone")

    def remarked(self, words: str) -> None:
        if words not in self.printed.values():
            shared.complain(words)

    def warned(self, words: str) -> None:
        if words not in self.told:
            self.told.add(words)
            shared.complain(words)
