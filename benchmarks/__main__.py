"""Builds the baselines, checks that the answers agree, and prints a Markdown table of figures and targets."""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import (
    advent,
    blocks,
    chart,
    designers,
    limits,
    many_things,
    minigrid,
    own_rules,
    page,
    problems,
    proofs,
    sokoban,
    speed,
    stress,
    watch,
)
from benchmarks.harness import Row

PARTS: dict[str, Callable[[], Iterator[Row]]] = {
    "keys-judge": speed.keys_judge,
    "rooms-judge": speed.rooms_judge,
    "start-up": speed.start_up,
    "advent": advent.advent,
    "keys-big": speed.keys_big,
    "many": speed.many,
    "keys-26": proofs.keys_26,
    "rooms": proofs.rooms,
    "memory": limits.memory,
    "time": limits.punctuality,
    "phases": limits.phases,
    "compiling": limits.compiling,
    "growth": limits.growth,
    "dungeons": designers.dungeons,
    "editor": designers.editor,
    "houses": many_things.houses,
    "tours": many_things.tours,
    "chambers": many_things.chambers,
    "ledge": many_things.ledge,
    "ice": many_things.ice,
    "boxoban": blocks.boxoban,
    "microban": blocks.microban,
    "sasquatch": sokoban.sasquatch,
    "block-dungeon": blocks.dungeon,
    "games": own_rules.games,
    "games-keys": own_rules.keys,
    "games-size": own_rules.size,
    "pushworld": own_rules.pushworld,
    "stress": stress.mistakes,
    "stress-problems": stress.problem_mistakes,
    "stress-rules": stress.rules_mistakes,
    "stress-right": stress.right_solutions,
    "extremes": problems.extreme_inputs,
    "boj14442": problems.breaking_walls,
    "page": page.frames,
    "watch": watch.saves,
    "minigrid": minigrid.levels,
    "boss-level": minigrid.boss_level,
    "mid-episode": minigrid.mid_episode,
    "expert-info": minigrid.expert_info,
    "bot": minigrid.bot,
}


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="also draw the speed-ups")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"unknown part: {', '.join(sorted(unknown))}")
    print("| what | measured | target | met |\n|---|---|---|---|")
    rows = []
    for part in options.parts or PARTS:
        for row in PARTS[part]():
            met = "" if row.met is None else "yes" if row.met else "**no**"
            print(f"| {row.what} | {row.measured} | {row.target} | {met} |", flush=True)
            rows.append(row)
    if options.chart:
        options.chart.write_text(chart.draw([row for row in rows if row.speed_up]))
    return int(any(row.met is False for row in rows))


sys.exit(main())
