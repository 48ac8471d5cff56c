"""`keyturn watch`: a project's verdicts, kept up to date as its files are saved, and served as pages.

The main process only keeps track: `project` of the levels and their verdicts, `saves` of the files, and `server` of
the browser. Whatever reads, checks, draws or plays a level is a job (`checking`, `playing`) for one of the `workers`.
"""
