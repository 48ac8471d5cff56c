"""Plain searches over `rules`, which every kernel must agree with."""

from collections import defaultdict, deque

from keyturn import verify
from keyturn.mechanics.keys import in_hand
from keyturn.mechanics.terrain import Floor
from keyturn.model.moves import TILE_MOVES, Happening
from keyturn.rules.game import Game, State
from keyturn.rules.protocol import IllegalMoveError


def successors(level, state):
    """Each legal move, with the state after it. Winning ends the level, so a won state has none."""
    game = Game(level, state)
    for walker in range(0 if game.is_won else len(state.walkers)):
        for letter in TILE_MOVES:
            try:
                move = game.move(letter, walker)
            except IllegalMoveError:
                continue
            yield move, game.state
            game = Game(level, state)


class TooManyStatesError(Exception):
    pass


def is_won(level, state):
    return Game(level, state).is_won


def explore(level, start=None, *, until_won=False, most=None):
    """The distance to every state that can be reached, and the states that lead to each."""
    distances, sources = {start or Game(level).state: 0}, defaultdict(list)
    queue, counts_keys = deque(distances), not (until_won and level.is_plain())
    while queue:
        state = queue.popleft()
        if until_won and is_won(level, state):
            break
        for _, after in successors(level, state):
            after = after if counts_keys else _names_only(level, after)
            sources[after].append(state)
            if after not in distances:
                distances[after] = distances[state] + 1
                queue.append(after)
        if most is not None and len(distances) > most:
            raise TooManyStatesError
    return distances, sources


def _names_only(level, state):
    """Where doors only ask for one key, and keep it, a second key of a name changes nothing."""
    game = Game(level, state)
    held = {name for tile in level.legend.values() for _, name in tile.names if in_hand(game, name)}
    memory = {(("picked", name), 1) for name in held} | {("names found", len(held))}
    return State(state.walkers, state.blocks, frozenset(memory if held else ()))


def least_moves(level, start=None, most=None):
    distances, _ = explore(level, start, until_won=True, most=most)
    return min((distance for state, distance in distances.items() if is_won(level, state)), default=None)


def lost_states(level, explored=None):
    """The distance to each state from which a level that can be won no longer can."""
    distances, sources = explored or explore(level)
    winning = [state for state in distances if is_won(level, state)]
    if not winning:
        return {}
    lost = dict(distances)
    while winning:
        state = winning.pop()
        if lost.pop(state, None) is not None:
            winning += sources[state]
    return lost


def without_key(level, at):
    """Floor takes its place, and keeps the fields that any tile can have."""
    return level.with_tiles({at: Floor(**level.tile(at).common_fields())})


def _uses(level, at, before, move, after):
    tile, changed = level.tile(at), {key for key, _ in before.memory ^ after.memory}
    pushes = [event for event in move.events if event.what is Happening.PUSHED]
    if tile.type == "key":
        return ("taken", at) in changed
    if tile.type != "switch":
        return any(push.at == at for push in pushes) if tile.block else at in move.path[1:]
    if tile.on == "press":
        return move.name == "P" and move.path == [at] and any(("channel", name) in changed for name in tile.name)
    if tile.on == "enter":
        return (Happening.CHANGED, at, None, None) in move.events
    crossed = move.path[1:]
    for push in pushes:
        crossed.append(push.at)
        while crossed[-1] != push.to:
            crossed.append(level.beside(crossed[-1], push.direction))
    return at in crossed


def least_moves_without(level, cells, most=None):
    """Of the routes that use none of the cells: no key picked up, switch flipped, block moved or tile entered."""
    distances = {Game(level).state: 0}
    queue = deque(distances)
    while queue:
        if is_won(level, state := queue.popleft()):
            return distances[state]
        for move, after in successors(level, state):
            if after not in distances and not any(_uses(level, at, state, move, after) for at in cells):
                distances[after] = distances[state] + 1
                queue.append(after)
        if most is not None and len(distances) > most:
            raise TooManyStatesError
    return None


def assert_exact(level, route):
    """The route is a shortest winning one, or None because there is none."""
    moves = least_moves(level)
    if moves is None:
        assert route is None
    else:
        assert verify(level, route) == (True, moves, None, moves)
