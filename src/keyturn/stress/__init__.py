"""Finding a small input on which someone's program is wrong: `hunt` for any, then `shrink` it."""
