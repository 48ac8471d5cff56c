"""Levels of walls, kept keys and doors, for one walker or several.

A state is where the walkers stand and the set of key names that they hold. `key_astar` is the usual search,
`cell_astar` the one for levels with very many keys, and `reachability` decides in linear time whether there is a route.
"""
