"""Scoring two of a study's models by labelling a sample of the documents on which they differ."""
