"""Estimators, their scores, and what the crowd's decisions do to their features."""
