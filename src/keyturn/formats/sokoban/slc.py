"""The XML of .slc collections: a `<Level Id="title">` for each board, with an `<L>` for each row."""

import re

from keyturn.formats.sokoban.board_text import BoardText
from keyturn.formats.xmltext import XmlReader
from keyturn.support.errors import LevelError


def parse(text: str, source: str) -> tuple[list[BoardText], list[str]]:
    """The boards and their titles."""
    reader = _Reader(source)
    reader.parse(text if text.isascii() else _in_declared_encoding(text))
    if not reader.boards:
        raise LevelError("there is no Sokoban level here: one is a <Level> with an <L> for each row", source, 1, 1)
    return reader.boards, reader.titles


def _in_declared_encoding(text: str) -> str:
    """Decodes the bytes that were not UTF-8. Most collections declare ISO-8859-1."""
    declared = re.match(r"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""", text)

    def decoded(run: re.Match[str]) -> str:
        try:
            return run[0].encode("utf-8", "surrogateescape").decode(declared[1] if declared else "utf-8")
        except (LookupError, ValueError):
            return "\ufffd" * len(run[0])

    return re.sub("[\ud800-\udfff]+", decoded, text).replace("\xa0", " ")


class _Reader(XmlReader):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.boards: list[BoardText] = []
        self.titles: list[str] = []
        self.tags: list[str] = []  # that are open
        self.starts: list[tuple[int, int]] = []  # of the last board's rows
        self.row: list[str] = []
        self.parser.SkippedEntityHandler = self._skipped

    def _skipped(self, name: str, _is_parameter: int) -> None:
        if self.tags[-1:] == ["l"]:
            raise self.here().error(f"the entity &{name}; in this row is not defined")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        line, column = self.parser.CurrentLineNumber, self.parser.CurrentColumnNumber + 1
        name, parent = tag.rpartition(":")[2].lower(), self.tags[-1] if self.tags else ""
        if parent == "l" or (name == "l" and parent != "level") or name == parent == "level":
            raise self.here().error(
                f"<{tag}> cannot stand here: a <Level> holds an <L> for each row, and that holds text"
            )
        self.tags.append(name)
        if name == "level":
            self.starts = []
            self.boards.append(BoardText(line, [], self.starts))
            self.titles.append(" ".join(attributes.get("Id", attributes.get("id", "")).split()))
        elif name == "l":
            self.starts.append((line, column + len(f"<{tag}>")))
            self.row = []

    def text(self, text: str) -> None:
        if self.tags[-1] == "l":
            self.row.append(text)

    def end(self, tag: str) -> None:
        if self.tags.pop() == "l":
            self.boards[-1].lines.append("".join(self.row).rstrip())
