"""Every state of a small level with its own rules, so that a saved page can play it without Python.

A node has the walker's cell (`at`), and the `cells` and `values` that turn the picture of its `parent` into its own.
Unless it is won it has `edges`, one for each move: the next node with a cost other than 1, or the number of the words
that refuse the move. If it can be won it has the least cost that is `left`, and the `next` move of such a route.
"""

from collections import defaultdict
from collections.abc import Hashable
from heapq import heappop, heappush
from typing import Any

from keyturn.model.state import Grid, Illegal, State
from keyturn.render.looks import shown
from keyturn.render.state_trace import StateTrace
from keyturn.support.deadline import check_deadline, within

MOST_STATES = 10_000
MOST_WORK = 5_000_000  # values and cells: those of a state for each of its moves, and those that `draw` returns
_WORK_A_MOVE = 50
_LONGEST_REFUSAL = 200


class TooManyStatesError(Exception):
    """The message says which limit the level is past."""


class StateGraph:
    """Making one explores the level by its plain rules. That may raise `RulesFault`."""

    def __init__(self, trace: StateTrace) -> None:
        self.trace, self.rules = trace, trace.level.rules
        self.nodes: list[dict[str, Any]] = []
        self.refusals: dict[str, int] = {}
        self._states: list[State] = []
        self._numbers: dict[Hashable, int] = {}
        self._predecessors: defaultdict[int, list[tuple[int, int, int]]] = defaultdict(list)  # node, move and cost
        self._explore()
        self._measure()
        self._draw()

    def _explore(self) -> None:
        board, moves, work = self.trace.board, self.rules.moves, 0
        self._number_of(self.trace.level.first, None)
        for number, state in enumerate(self._states):  # which grows meanwhile
            work += (_size(state) + _WORK_A_MOVE) * len(moves) + board.height * board.width * board.is_custom
            if work > MOST_WORK:
                raise TooManyStatesError("its states are too large for a page")
            if not self.rules.is_won(state):
                self.nodes[number]["edges"] = [self._edge(number, move) for move in within(range(len(moves)))]

    def _edge(self, origin: int, move: int) -> int | list[int | str]:
        try:
            cost, after = self.rules.successor(self._states[origin], self.rules.moves[move])
        except Illegal as illegal:
            words = shown(str(illegal), _LONGEST_REFUSAL) or "the rules forbid it"
            return self.refusals.setdefault(words, len(self.refusals))
        number = self._number_of(after, origin)
        self._predecessors[number].append((origin, move, cost))
        return [number] if cost == 1 else [number, str(cost)]

    def _number_of(self, state: State, parent: int | None) -> int:
        number = self._numbers.setdefault(self.rules.key(state), len(self.nodes))
        if number == MOST_STATES:
            raise TooManyStatesError(f"it has more than {MOST_STATES:,} states")
        if number == len(self.nodes):
            self.nodes.append({"parent": parent})
            self._states.append(state)
        return number

    def _measure(self) -> None:
        """Dijkstra's algorithm, backwards from the won states."""
        open_list = [(0, number, -1) for number, node in enumerate(self.nodes) if "edges" not in node]
        while open_list:
            check_deadline()
            left, number, move = heappop(open_list)
            if "left" not in self.nodes[number]:
                self.nodes[number] |= {"left": str(left), "next": move}
                for origin, move, cost in self._predecessors[number]:
                    heappush(open_list, (left + cost, origin, move))

    def _draw(self) -> None:
        trace, pictures = self.trace, [self.trace.board.first]
        self.nodes[0]["at"] = trace.track[0]
        for node, state in within(zip(self.nodes[1:], self._states[1:], strict=True)):
            pictures.append(trace.board.picture(state, pictures[node["parent"]]))
            cells, values = trace.changes(pictures[node["parent"]], pictures[-1])
            node |= {"at": trace.place_in(state), "cells": cells, "values": values}


def _size(state: State) -> int:
    parts = (value.changes if isinstance(value, Grid) else value for value in vars(state).values())
    return sum(len(part) if isinstance(part, dict | set | list) else 1 for part in parts)
