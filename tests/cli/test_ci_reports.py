"""Where `check`'s reports for CI point, and the schema that Jenkins holds them to."""

import json
import re
from xml.etree import ElementTree

import pytest
from conftest import ROOT
from editor_files import ACCEPTING, HALL, entity, hall, ldtk, level, thing, write

SMALL, STUCK = "#####\n#@$.#\n#####\n", "#####\n#$@.#\n#####\n"
RULES = """
from keyturn import State

MOVES = "R"
def split(text): return text.split("\\n\\n")
def start(text): return State(at=0)
def step(s, move): s.at = 1
def won(s): return False
"""
# What a test case and the elements around it may have, and must have.
ATTRIBUTES = {
    "testsuites": ({"name", "tests", "failures", "errors"}, set()),
    "testsuite": ({"skipped"}, {"name", "tests", "failures", "errors"}),
    "testcase": ({"classname", "time"}, {"name"}),
    "failure": ({"message", "type"}, set()),
    "error": ({"message", "type"}, set()),
    "system-out": (set(), set()),
}


@pytest.fixture
def annotations(run, monkeypatch):
    """The errors and warnings, each with its properties and message as the runner unescapes them."""
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)

    def unescaped(text):
        return re.sub("%(0A|0D|25|2C|3A)", lambda code: chr(int(code[1], 16)), text)

    def annotations(*words, **options):
        lines = run("check", "--report", "github", *words, **options).stdout.splitlines()
        parts = [line.split("::", 2)[1:] for line in lines if not line.startswith("::notice")]
        pairs = [(dict(each.split("=", 1) for each in head.split(" ", 1)[1].split(",")), text) for head, text in parts]
        return [({name: unescaped(value) for name, value in head.items()}, unescaped(text)) for head, text in pairs]

    return annotations


@pytest.mark.parametrize(
    ("file", "text", "words", "name", "line"),
    [
        ("a.sok", f"One\n{SMALL}\n50%, or: so\n{STUCK}", [], "#50%, or: so", 7),
        ("a.sok", f"One\n{SMALL}\nTwo\n{SMALL.replace('.', 'x')}", [], "#Two", 8),
        ("a.slc", '<SokobanLevels>\n<Level Id="One"><L>5#|#$@.#|5#</L></Level></SokobanLevels>', [], "", 2),
        ("a.in", "1 2\n01\n\n1 3\n0#1\n", [], "#2", 4),
        ("a.in", "1 2\n01\n1 3\n0?1\n", [], "#2", 4),
        ("a.in", "\n1 4\n0110\n", ["--format", "boj2206"], "", 2),
        ("a.toml", "format = 1\n\nmap = '0#1'\n", [], "", 3),
    ],
)
def test_an_annotation_names_its_level_and_line(annotations, tmp_path, file, text, words, name, line):
    write(tmp_path, {file: text})
    [(properties, message)] = annotations(*words, file)
    assert (properties["file"], properties["title"], properties["line"]) == (file, file + name, str(line))
    assert message.startswith(f"{file}{name}: ") and "in level" not in message


def test_the_lines_of_an_ldtk_project(annotations, tmp_path):
    levels = [level(name, HALL, entity("Start", 1, 1), entity("Exit", 1, 2), entity("Bat", 1, 3)) for name in "AB"]
    write(tmp_path, {"p.ldtk": ldtk(*levels), "keyturn.toml": ACCEPTING})
    path = tmp_path / "p.ldtk"
    path.write_text(json.dumps(json.loads(path.read_text()), indent=1))
    found = {each["title"]: int(each["line"]) for each, _ in annotations("--strict", "p.ldtk")}
    starts = [number for number, line in enumerate(path.read_text().split("\n"), 1) if line == "  {"]
    assert list(found) == ["p.ldtk#A", "p.ldtk#B"] and list(found.values()) == starts[-2:]


def test_the_lines_of_a_game_s_own_levels(annotations, tmp_path):
    write(tmp_path, {"game.py": RULES, "a.txt": "x\nx\n\nx\nx\n"})
    assert [each["line"] for each, _ in annotations("--rules", "game.py", "a.txt")] == ["1", "4"]


def test_standard_input_is_no_file(annotations):
    [(properties, _)] = annotations(stdin=f"{SMALL}\n{STUCK}")
    assert (properties.get("file"), properties["title"]) == (None, "-#2")


@pytest.fixture
def junit(run, tmp_path):
    collection = f"One\n{SMALL}\n<Two> \x07\n{STUCK}\nThree\n{SMALL.replace('.', 'x')}"
    write(tmp_path, {"a.sok": collection, "b.tmx": hall(thing("Bat", 2, 2)), "notes.txt": "Notes"})
    write(tmp_path, {"keyturn.toml": ACCEPTING + "[levels.typo]\npar = 1"})
    return run("check", "--report", "junit", ".").stdout


def test_junit_has_only_the_schema_s_attributes(junit):
    root = ElementTree.fromstring(junit.encode())
    assert {element.tag for element in root.iter()} == set(ATTRIBUTES)
    for element in root.iter():
        optional, required = ATTRIBUTES[element.tag]
        assert required <= set(element.attrib) <= required | optional
    cases = root.findall("testsuite/testcase")[:3]
    assert [case.get("name").partition("#")[2] for case in cases] == ["One", "<Two> \\x07", "Three"]
    assert "a.sok:7: " in cases[1].find("failure").text


def test_junit_is_valid_for_jenkins(junit):
    xmlschema = pytest.importorskip("xmlschema")
    if not (schema := ROOT / "build/schemas/junit-10.xsd").exists():
        pytest.skip("junit-10.xsd of github.com/jenkinsci/xunit-plugin is not in build/schemas")
    assert [error.reason for error in xmlschema.XMLSchema(str(schema)).iter_errors(junit)] == []
