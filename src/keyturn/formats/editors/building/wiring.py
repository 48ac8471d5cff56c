"""Switches that name their gates -> channels.

A gate that needs all or any of its switches gets a channel from each. Otherwise its switches share one channel, so
that each of them flips the gate.
"""

from collections import defaultdict
from collections.abc import Collection
from operator import attrgetter

from keyturn.formats.editors.building.placed_tile import PlacedTile
from keyturn.formats.editors.mapping.reading_log import Doubt, ReadingLog, named
from keyturn.formats.editors.raw.raw_level import RawLevel, unscoped
from keyturn.formats.editors.raw.shapes import cells_of
from keyturn.formats.editors.raw.values import Reference
from keyturn.mechanics.switches import Gate, Switch

MAX_WIRES = 1_000_000


class _GateIndex:
    """Gates by their ids, within each layer group."""

    def __init__(self, gates: list[PlacedTile]) -> None:
        self.by_own_id: dict[tuple[tuple[int, ...], str | None], list[PlacedTile]] = defaultdict(list)
        self.by_given_id: dict[tuple[tuple[int, ...], str | None], list[PlacedTile]] = defaultdict(list)
        for gate in gates:
            for depth in range(len(gate.groups) + 1):
                self.by_own_id[gate.groups[:depth], gate.thing.id].append(gate)
                if gate.thing.id and (local := unscoped(gate.thing.id)) != gate.thing.id and depth:
                    self.by_own_id[gate.groups[:depth], local].append(gate)
                self.by_given_id[gate.groups[:depth], gate.spec.id].append(gate)

    def find(self, target: str, switch: PlacedTile) -> list[PlacedTile]:
        if isinstance(target, Reference):
            return self.by_own_id.get(((), target), [])
        for depth in range(len(switch.groups), -1, -1):
            key = switch.groups[:depth], target
            if found := self.by_given_id.get(key) or self.by_own_id.get(key):
                return found
        return []


def wire(placed_tiles: list[PlacedTile], raw_levels: list[RawLevel], log: ReadingLog, time_passes: bool) -> None:
    """`time_passes` says that each move changes the state, so that pressing an unwired switch is a useful move."""
    switches = [placed for placed in placed_tiles if placed.type == "switch"]
    gates = [placed for placed in placed_tiles if placed.type == "gate"]  # those off the map have no spans
    drivers = _drivers(switches, _GateIndex(gates), raw_levels, log)
    members: dict[str, list[PlacedTile]] = defaultdict(list)
    for switch in switches:
        assert isinstance(switch.tile, Switch)
        for channel in switch.tile.name:
            members[channel].append(switch)
    channels: dict[tuple[frozenset[PlacedTile], tuple[str, ...]], str] = {}

    def channel_of(owner: PlacedTile, sources: list[PlacedTile], joined: tuple[str, ...] = ()) -> str:
        """The channel of these switches, and of all switches on the `joined` channels."""
        if (key := (frozenset(sources), joined)) not in channels:
            channels[key] = _new_channel(owner, members)
            members[channels[key]] = list({*sources, *(switch for name in joined for switch in members.get(name, ()))})
        return channels[key]

    for gate in filter(attrgetter("spans"), gates):
        tile = gate.tile
        assert isinstance(tile, Gate)
        if gate not in drivers:
            if not tile.switch:
                outcome = f"so it stays {'open' if tile.open else 'shut'}"
                words, message = (f"no switch drives {subject}, {outcome}" for subject in (gate.label(), gate))
                log.about(gate.thing.node, words, cells_of(gate.spans), message)
        elif gate.spec.states_needs or len(tile.switch) > 1:
            own = {channel_of(switch, [switch]) for switch in drivers[gate]}
            gate.tile = tile.replace(switch=tuple(sorted(own.union(tile.switch))))
        else:
            gate.tile = tile.replace(switch=(channel_of(gate, drivers[gate], tile.switch),))
    wired = {switch for sources in members.values() for switch in sources}
    for switch in switches:
        if switch not in wired:
            switch.warn(log, "drives no gate")
            if time_passes or switch.tile.required:
                channel_of(switch, [switch])
    _connect(switches, members)


def _drivers(
    switches: list[PlacedTile], gates: _GateIndex, raw_levels: list[RawLevel], log: ReadingLog
) -> dict[PlacedTile, list[PlacedTile]]:
    things = {thing.id: thing for raw_level in raw_levels for thing in raw_level.things}
    levels = {"", *(raw_level.id for raw_level in raw_levels)}
    drivers: dict[PlacedTile, list[PlacedTile]] = defaultdict(list)
    wires = 0
    for switch in switches:
        for target in switch.spec.targets:
            found = gates.find(target, switch)
            if (wires := wires + len(found)) > MAX_WIRES:
                raise switch.error(f"the links from switches to gates are over the limit of {MAX_WIRES:,}")
            for gate in found:
                drivers[gate].append(switch)
            if found:
                continue
            if target in things:
                thing = things[target].descriptor
                words = f"{switch.label()} targets {named(thing)}, which is not a gate"
                switch.doubt(log, Doubt(words, "is left out", thing, is_target=True))
            elif isinstance(target, Reference) and target.level not in levels:
                words = f"{switch.label()} has a target in another level (--join reads the two as one)"
                switch.doubt(log, Doubt(words, "that target is left out"))
            else:
                raise switch.error(f"{switch} has the target {str(target)!r}, and no gate answers to that id")
    return drivers


def _new_channel(owner: PlacedTile, taken: Collection[str]) -> str:
    name = "{} {},{}".format(owner.type, *min(owner.spans))
    while name in taken:
        name += "+"
    return name


def _connect(switches: list[PlacedTile], members: dict[str, list[PlacedTile]]) -> None:
    channels: dict[PlacedTile, list[str]] = defaultdict(list)
    for channel in sorted(members):
        for switch in members[channel]:
            channels[switch].append(channel)
    for switch in switches:
        switch.tile = switch.tile.replace(name=tuple(channels[switch]))
