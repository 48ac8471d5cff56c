"""Plain searches over `rules`, which every kernel must agree with."""

from collections import defaultdict, deque

from keyturn import rules, verify


def explore(level, *, until_won=False):
    """The distance to every state that can be reached, and the states that lead to each."""
    distances, sources = {rules.start(level): 0}, defaultdict(list)
    queue = deque(distances)
    while queue:
        state = queue.popleft()
        if until_won and rules.won(level, state):
            break
        for _, _, after in rules.successors(level, state):
            if until_won and level.is_plain():  # a second key of a name changes nothing
                after = after._replace(taken=frozenset(), held=tuple(sorted(after.found)))
            sources[after].append(state)
            if after not in distances:
                distances[after] = distances[state] + 1
                queue.append(after)
    return distances, sources


def least_moves(level):
    distances, _ = explore(level, until_won=True)
    return min((distance for state, distance in distances.items() if rules.won(level, state)), default=None)


def lost_states(level):
    """The distance to each state from which a level that can be won no longer can."""
    distances, sources = explore(level)
    winning = [state for state in distances if rules.won(level, state)]
    if not winning:
        return {}
    lost = dict(distances)
    while winning:
        state = winning.pop()
        if lost.pop(state, None) is not None:
            winning += sources[state]
    return lost


def assert_exact(level, route):
    """The route is a shortest winning one, or None because there is none."""
    moves = least_moves(level)
    if moves is None:
        assert route is None
    else:
        assert verify(level, route) == (True, moves, None)
