"""Measurements of crowdclean beside its peers, the established packages for the same jobs.

Each benchmark is a module whose `run()` yields the rows of one table, as dictionaries. Run
`python -m benchmarks --help` for their names.
"""
