"""Level -> Result, by the kernel that suits the level. `single` and `many` are the ways in."""
