"""The parts of docs/build_reference.py: a module for each page, and one for docstrings."""
