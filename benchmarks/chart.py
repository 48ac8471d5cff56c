"""The speed-ups as bars on a logarithmic scale."""

from html import escape
from math import log10

from benchmarks.harness import Row

_LEFT, _DECADE, _LINE = 390, 130, 26


def draw(rows: list[Row]) -> str:
    bottom = 44 + _LINE * len(rows)
    parts = [
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="16" y="24" font-weight="bold">Times faster than the baseline</text>',
    ]
    for decade in range(4):
        x = _LEFT + _DECADE * decade
        parts.append(f'<path d="M{x} 38V{bottom}" stroke="#d0d7de"/>')
        parts.append(f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">{10**decade}</text>')
    for number, row in enumerate(rows):
        y, length = 44 + _LINE * number, max(_DECADE * log10(row.speed_up), 0)
        parts.append(
            f'<text x="{_LEFT - 10}" y="{y + 14}" text-anchor="end">{escape(row.what.replace("`", ""))}</text>'
        )
        parts.append(f'<rect x="{_LEFT}" y="{y}" width="{length:.0f}" height="18" fill="#2f6fdb"/>')
        parts.append(f'<text x="{_LEFT + length + 6:.0f}" y="{y + 14}">{row.speed_up:.3g}</text>')
    size = f'width="{_LEFT + 3 * _DECADE + 40}" height="{bottom + 28}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="#1f2328">'
    return "\n".join([head, *parts, "</svg>\n"])
