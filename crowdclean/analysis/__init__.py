"""From a study's stored rows to tables and claims.

Nothing here draws, and only `cleaned` and `replay` train models.
"""
