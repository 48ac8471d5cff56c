"""Tiles lie where their editor draws them."""

import json

import pytest
from editor_files import attributes, layer, ldtk, level, objects, picture, tmj, tmx

import keyturn

pytestmark = pytest.mark.filterwarnings("error::keyturn.LevelWarning")

ROWS = ["....."] * 4
ENDS = {"start": (0, 0), "exits": [(3, 0)]}
H, V, D = 1 << 31, 1 << 30, 1 << 29
GRID, FIT = {"tilerendersize": "grid"}, {"fillmode": "preserve-aspect-fit"}


def walls(text, **options):
    rows = picture(keyturn.loads(text, **ENDS | options))
    return {(row, column) for row, cells in enumerate(rows) for column, cell in enumerate(cells) if cell == "#"}


def xml_tileset(size, collider=None, offset=(0, 0), more=(), is_collection=False):
    """Its one tile is a wall, or has a collision shape that is."""
    body = f'<image source="a.png" width="{size[0]}" height="{size[1]}"/>' if is_collection else ""
    if collider:
        shape = attributes(**dict(zip(("x", "y", "width", "height"), collider, strict=True)))
        body += f'<objectgroup><object type="wall" {shape}/></objectgroup>'
    width, height = (99, 99) if is_collection else size
    head = attributes(firstgid=1, name="set", tilewidth=width, tileheight=height, **dict(more))
    tile = f'<tile id="0" type="{"" if collider else "wall"}">{body}</tile>'
    return f'<tileset {head}><tileoffset x="{offset[0]}" y="{offset[1]}"/>{tile}</tileset>'


def json_tileset(size, collider=None, offset=(0, 0), more=()):
    shape = {"type": "wall", **dict(zip(("x", "y", "width", "height"), collider or (), strict=False))}
    tile = {"id": 0, "objectgroup": {"objects": [shape]}} if collider else {"id": 0, "type": "wall"}
    head = {"firstgid": 1, "name": "set", "tilewidth": size[0], "tileheight": size[1], **dict(more)}
    return {**head, "tileoffset": {"x": offset[0], "y": offset[1]}, "tiles": [tile]}


def data(flips=0):
    """The tile is in row 2, column 1."""
    return [(1 | flips) * (index == 11) for index in range(20)]


def ground(flips=0):
    return layer(ROWS, f'<data encoding="csv">{",".join(map(str, data(flips)))}</data>')


@pytest.mark.parametrize(
    ("tile", "flips", "expected"),
    [
        ({"size": (32, 32)}, 0, {(1, 1), (1, 2), (2, 1), (2, 2)}),
        ({"size": (16, 20)}, 0, {(2, 1)}),
        ({"size": (16, 4)}, 0, {(2, 1)}),
        ({"size": (16, 32)}, D, {(2, 1), (2, 2)}),
        ({"size": (16, 16), "offset": (32, -16)}, 0, {(1, 3)}),
        ({"size": (16, 16), "offset": (32, -16)}, H | V | D, {(1, 3)}),
        ({"size": (16, 16), "collider": (0, 0, 32, 16)}, 0, {(2, 1), (2, 2)}),
        ({"size": (16, 32), "collider": (0, 0, 16, 16)}, 0, {(1, 1)}),
        ({"size": (16, 32), "collider": (0, 0, 16, 16)}, V, {(2, 1)}),
        ({"size": (16, 32), "collider": (0, 0, 16, 16)}, D, {(2, 1)}),
        ({"size": (16, 32), "collider": (0, 0, 16, 16)}, D | H, {(2, 2)}),
        ({"size": (32, 32), "collider": (0, 0, 16, 16), "offset": (16, 16)}, H, {(2, 3)}),
        ({"size": (32, 32), "more": GRID}, 0, {(2, 1)}),
        ({"size": (32, 64), "offset": (64, 0), "more": GRID}, 0, {(2, 3)}),
        ({"size": (32, 64), "offset": (64, 0), "more": GRID | FIT}, 0, {(2, 2)}),
    ],
)
def test_a_tile_of_a_layer(tile, flips, expected):
    assert walls(tmx(rows=ROWS, tileset=xml_tileset(**tile), ground=ground(flips))) == expected
    assert walls(tmx(rows=ROWS, tileset=xml_tileset(**tile, is_collection=True), ground=ground(flips))) == expected
    assert walls(tmj(rows=ROWS, ground={"data": data(flips)}, tilesets=[json_tileset(**tile)])) == expected


@pytest.mark.parametrize(
    ("tile", "stated", "expected"),
    [
        ({"size": (16, 16)}, {"width": 48, "height": 16}, {(2, 1), (2, 2), (2, 3)}),
        ({"size": (16, 16), "more": FIT}, {"width": 48, "height": 16}, {(2, 2)}),
        ({"size": (16, 16), "more": FIT, "offset": (16, 0)}, {"width": 48, "height": 16}, {(2, 3)}),
        ({"size": (16, 32), "more": GRID}, {}, {(1, 1), (2, 1)}),
        ({"size": (16, 48), "collider": (0, 0, 16, 16)}, {"rotation": 90}, {(3, 3)}),
        ({"size": (16, 48), "collider": (0, 0, 16, 16)}, {"rotation": 89}, {(3, 3)}),
        ({"size": (16, 48), "collider": (0, 0, 16, 16)}, {"rotation": 89, "gid": 1 | V}, {(3, 1)}),
    ],
)
def test_a_tile_object(tile, stated, expected):
    placed = f"<object {attributes(**{'gid': 1, 'x': 16, 'y': 48} | stated)}/>"
    assert walls(tmx(objects(placed), rows=ROWS, tileset=xml_tileset(**tile))) == expected


def test_an_infinite_map_spans_a_large_tile():
    text = tmx(rows=ROWS, tileset=xml_tileset((48, 32), (16, 0, 16, 16)), ground=ground(), infinite=1)
    assert picture(keyturn.loads(text, start=(0, 0), exits=[(0, 2)])) == ["0#1", "..."]


def test_a_large_tile_of_floor_fills_all_its_cells(tmp_path):
    (mapping := tmp_path / "map.toml").write_text(
        'format = 1\nempty = "wall"\n[[match]]\nwhere.value = 0\ntile.type = "floor"'
    )
    text = tmx(rows=ROWS, tileset=xml_tileset((32, 32)), ground=ground())
    found = keyturn.loads(text, mapping=mapping, start=(1, 1), exits=[(2, 2)])
    assert picture(found) == ["#####", "#0.##", "#.1##", "#####"]


def test_a_collision_shape_from_a_template(tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art/solid.tx").write_text('<template><object type="wall" width="16" height="16"/></template>')
    shape = '<objectgroup><object template="solid.tx" x="16" y="0"/></objectgroup>'
    (tmp_path / "art/set.tsx").write_text(
        f'<tileset name="set" tilewidth="32" tileheight="32"><tile id="0">{shape}</tile></tileset>'
    )
    tileset = f"<tileset {attributes(firstgid=1, source=tmp_path / 'art/set.tsx')}/>"
    assert walls(tmx(rows=ROWS, tileset=tileset, ground=ground())) == {(1, 2)}


@pytest.mark.parametrize(
    ("size", "pivot", "flips", "expected"),
    [
        (32, (0, 0), 0, {(2, 1), (2, 2), (3, 1), (3, 2)}),
        (32, (0, 0), 1, {(2, 0), (2, 1), (3, 0), (3, 1)}),
        (32, (0, 0), 2, {(1, 1), (1, 2), (2, 1), (2, 2)}),
        (32, (1, 1), 0, {(1, 0), (1, 1), (2, 0), (2, 1)}),
        (16, (1, 1), 3, {(2, 1)}),
        (4, (0, 0), 0, {(2, 1)}),
    ],
)
def test_a_tile_in_ldtk(size, pivot, flips, expected, tmp_path):
    (mapping := tmp_path / "map.toml").write_text('format = 1\n[[match]]\nwhere.value = 5\ntile.type = "wall"')
    one, tiles = level("A", ROWS), [{"px": [16, 32], "t": 5, "f": flips}]
    art = {"__identifier": "Art", "__type": "Tiles", "__gridSize": 16, "__tilesetDefUid": 9, "gridTiles": tiles}
    one["layerInstances"].append(art)
    project = json.loads(ldtk(one))
    project["defs"]["tilesets"] = [{"uid": 9, "identifier": "Cave", "tileGridSize": size}]
    project["defs"]["layers"].append({"identifier": "Art", "tilePivotX": pivot[0], "tilePivotY": pivot[1]})
    assert walls(json.dumps(project), mapping=mapping, exits=[(0, 4)]) == expected
