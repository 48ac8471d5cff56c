"""A level that is too large to draw tile by tile, as a PNG of at most a pixel for each cell."""

import struct
import zlib
from base64 import b64encode

from keyturn.render.scene import Scene
from keyturn.render.theme import LIGHT

_LONGEST_SIDE = 1200  # pixels
_PALETTE = ("floor", "wall", "edge", "room")
_FLOOR, _WALL, _TURNS, _UNREACHED = range(4)


def ground_image(scene: Scene) -> str:
    """A data address."""
    level = scene.level
    stride = -(-max(level.height, level.width) // _LONGEST_SIDE) | 1  # an even one would see only a maze's walls
    shades = {
        ord(char): _WALL if tile.type == "wall" or tile.opening == "none" else _TURNS if tile.opening else _FLOOR
        for char, tile in level.legend.items()
    }
    rows = []
    for start in range(0, len(level.cells), level.width * stride):
        part = slice(start, start + level.width, stride)
        row = level.cells[part].translate(shades).encode()
        if scene.reached is not None:
            pairs = zip(row, scene.reached[part], strict=True)
            row = bytes(shade if reached or shade == _WALL else _UNREACHED for shade, reached in pairs)
        rows.append(row)
    return "data:image/png;base64," + b64encode(_png(rows)).decode()


def _png(rows: list[bytes]) -> bytes:
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 3, 0, 0, 0),
        b"PLTE" + b"".join(bytes.fromhex(LIGHT[part][1:]) for part in _PALETTE),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)),
        b"IEND",
    ]
    framed = ((len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
