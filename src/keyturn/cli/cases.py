"""What `generate` and `stress` share: their first arguments, and test cases as NAME.in with NAME.out."""

import argparse
import os

from keyturn.cli.files import refuse_existing, write_file
from keyturn.cli.shared import UsageError
from keyturn.generator.judges import JUDGES


def add_format_and_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("format", choices=JUDGES, metavar="FORMAT", help=", ".join(JUDGES))
    parser.add_argument("--seed", type=int, metavar="N", help="default: a fresh one, which is reported")


def refuse_taken(stem: str, force: bool) -> None:
    """Ask, before any work and without making its folder, whether a case could be written."""
    for suffix in (".in", ".out"):
        refuse_existing(stem + suffix, force)
    folder = os.path.dirname(stem)
    while folder and not os.path.lexists(folder):
        folder = os.path.dirname(folder)
    if not os.path.isdir(folder or "."):
        raise UsageError(f"{folder}: is not a folder")
    if not os.access(folder or ".", os.W_OK | os.X_OK):
        raise UsageError(f"{folder or '.'}: cannot be written: permission denied")


def write_case(stem: str, text: str, answer: int, force: bool) -> None:
    refuse_taken(stem, force)
    os.makedirs(os.path.dirname(stem) or ".", exist_ok=True)
    write_file(f"{stem}.in", text, force)
    write_file(f"{stem}.out", f"{answer}\n", force)
