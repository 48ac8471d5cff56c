"""Levels of turning rooms and walls.

A line is a row or a column, and a state is the walker's cell and which lines are turned. `cegar` finds a shortest route
by counterexample-guided abstraction refinement, taking turns with the plain `line_astar`, and `reachability` decides in
linear time whether there is one.
"""
