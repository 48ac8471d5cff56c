"""Parsing XML without expanding entities or opening other files, and with a place for each error."""

import re
from xml.parsers import expat

from keyturn.support.errors import LevelError, Place

_DECLARATION = re.compile(r"\A\s+<\?xml[^>]*>")


class XmlReader:
    """A subclass takes the elements and their text as they are parsed."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartDoctypeDeclHandler = self._doctype
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.text

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def text(self, text: str) -> None:
        raise NotImplementedError

    def end(self, tag: str) -> None:
        raise NotImplementedError

    def parse(self, content: str) -> None:
        try:  # XML allows nothing before its declaration, not even a blank line
            self.parser.Parse(_DECLARATION.sub(lambda found: re.sub(".", " ", found[0]), content), True)
        except expat.ExpatError as error:
            cause = f"this is not valid XML: {expat.ErrorString(error.code)}"
            raise LevelError(cause, self.source, error.lineno, error.offset + 1) from None
        except UnicodeError:
            raise LevelError("this is not valid XML: it holds a lone surrogate", self.source, 1, 1) from None

    def here(self) -> Place:
        return Place(self.source, self.parser.CurrentLineNumber, self.parser.CurrentColumnNumber + 1)

    def _doctype(self, _name: str, _system: str | None, _public: str | None, has_definitions: int) -> None:
        if has_definitions:
            raise self.here().error("this XML defines entities of its own, which editors never do; they are refused")
