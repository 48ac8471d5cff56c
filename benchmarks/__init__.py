"""Measures keyturn beside its baselines. Run it with `make bench`."""
