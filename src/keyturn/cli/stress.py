"""Hunt for a level on which a program is wrong, and shrink it.

The program reads one level from standard input, and prints the least number of moves or -1.
"""

import argparse
import os
import shlex
import shutil
import signal
import sys
import time

from keyturn.cli import shared
from keyturn.cli.cases import add_format_and_seed, refuse_taken, write_case
from keyturn.cli.progress import Progress
from keyturn.errors import counted, printable
from keyturn.generator.chance import fresh_seed
from keyturn.generator.judges import JUDGES
from keyturn.solver import solve
from keyturn.stress import account
from keyturn.stress.hunt import Hunt
from keyturn.stress.program import CannotStartError, Program
from keyturn.stress.shrink import Shrinker
from keyturn.stress.trials import Trial

_EXAMPLES = """\
examples:
  keyturn stress boj1194 -- ./a.out
  keyturn stress boj1473 --run-time-limit 8 -- python3 main.py
  keyturn stress collect --out found -- java -cp build Main

exit status: 0 nothing was found, 1 a counterexample was written, 2 bad usage or a command that cannot start
"""
_DEFAULTS = {"time_limit": 30, "run_time_limit": 2}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.usage = "%(prog)s FORMAT [options] -- COMMAND..."
    add_format_and_seed(parser)
    parser.add_argument("command", nargs="*", default=[], metavar="COMMAND", help="the program, run without a shell")
    for flag, purpose in (("--time-limit", "the hunt, and again for shrinking"), ("--run-time-limit", "one run")):
        parser.add_argument(flag, type=shared.positive, metavar="SECONDS", help=f"for {purpose} (default: %(default)s)")
    parser.add_argument("--out", default="", metavar="DIR", help="for counterexample.in and .out (default: here)")
    parser.add_argument("--force", action="store_true", help="replace an earlier counterexample")
    parser.set_defaults(**_DEFAULTS)


def parse_with_dashes(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """Everything after the first `--` is the user's, word for word. Some releases of argparse would drop a second."""
    dashes = words.index("--")
    options = parser.parse_intermixed_args(words[:dashes])
    if options.command:
        parser.error(f"{options.command[0]!r} is not an option; the whole command goes after --")
    options.command = words[dashes + 1 :]
    return options


def run(options: argparse.Namespace) -> int:
    if os.name != "posix":
        raise shared.UsageError("keyturn stress: needs Linux or macOS; on Windows, run it under WSL")
    if not options.command:
        raise shared.UsageError(f"keyturn stress: name your program, as in: keyturn stress {options.format} -- ./a.out")
    stem = os.path.join(options.out, "counterexample")
    refuse_taken(stem, options.force)
    if options.seed is None:
        options.seed = fresh_seed()
    for number in (signal.SIGTERM, signal.SIGHUP):  # these too must not leave the program running
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    hunt = Hunt(Program(options.command, options.run_time_limit), JUDGES[options.format], options.seed)
    try:
        failure = _hunt(hunt, options.time_limit)
        if failure is None:
            _print_passes(hunt, options)
            return shared.DONE
        return _shrink_and_report(hunt, failure, stem, options)
    except CannotStartError as error:
        name = options.command[0]
        raise shared.UsageError(f"keyturn stress: cannot start {name!r}: {error}{_advice(name)}") from None


def _hunt(hunt: Hunt, seconds: float) -> Trial | None:
    with Progress() as progress:

        def watch(hunt: Hunt) -> None:
            progress.bar(time.monotonic() - progress.started, seconds, f"{hunt.passed.total():,} passed")

        return hunt.run(seconds, watch)


def _shrink_and_report(hunt: Hunt, failure: Trial, stem: str, options: argparse.Namespace) -> int:
    progress = Progress()

    def watch(best: Trial) -> None:
        progress.bar(0, None, f"{best.fault}; shrunk to {_size(best)}")

    shrinker = Shrinker(hunt.program, failure, options.seed, options.time_limit, watch)
    try:
        with progress:
            status, cut_short = shared.FAULT, "" if shrinker.run() else "; the time limit ended the shrinking"
    except KeyboardInterrupt:  # what was found is not lost
        status, cut_short = shared.INTERRUPTED, "; shrinking was interrupted"
    best = shrinker.best
    try:
        write_case(stem, best.sketch.text(), best.expected, options.force)
    finally:
        found = f"found at {_size(failure)} after {counted(hunt.passed.total(), 'level')} passed{cut_short}"
        print(f"{best.fault} on this {_size(best)} level ({found})\n\n{best.sketch.text()}")
        _print_failure(best, options)
    _line("saved", f"{stem}.in, {stem}.out")
    _line("run it", f"{shlex.join(options.command)} < {shlex.quote(stem + '.in')}")
    _line("reproduce", _command_line(options, "--force"))
    return status


def _print_failure(trial: Trial, options: argparse.Namespace) -> None:
    level = trial.sketch.level()
    result = solve(level)
    shared.confirm(level, result.route, result.moves)
    _line("expected", str(trial.expected))
    _line("got", account.what_it_did(trial, options.run_time_limit))
    _line("route", result.route or f"none: {result.reason}")
    for number, line in enumerate(account.last_errors(trial)):
        _line("" if number else "stderr", line)


def _print_passes(hunt: Hunt, options: argparse.Namespace) -> None:
    print(f"no failure: {counted(hunt.passed.total(), 'level')} passed in {options.time_limit:g} s")
    for style, count in sorted(hunt.passed.items()):
        _line(style, f"{count:,}")
    _line("reproduce", _command_line(options))
    if not hunt.passed["full"]:
        print("keyturn stress: the time ran out before the largest levels; raise --time-limit", file=sys.stderr)


def _line(label: str, words: str) -> None:
    print(f"{label:<11}{printable(words)}")


def _size(trial: Trial) -> str:
    return f"{trial.sketch.height}x{trial.sketch.width}"


def _command_line(options: argparse.Namespace, *extra: str) -> str:
    words = ["keyturn", "stress", options.format, "--seed", str(options.seed)]
    for name, default in _DEFAULTS.items():
        if getattr(options, name) != default:
            words += ["--" + name.replace("_", "-"), f"{getattr(options, name):g}"]
    if options.out:
        words += ["--out", options.out]
    return shlex.join([*words, *extra, "--", *options.command])


def _advice(name: str) -> str:
    if os.path.isfile(name) and not os.access(name, os.X_OK):
        return "; compile it, or name its interpreter first"
    if os.path.isfile(name) and os.sep not in name and not shutil.which(name):
        return f"; did you mean ./{name}?"
    return "; there is no shell, so give each word by itself" if " " in name else ""
