"""Rounds in which everyone works at once, and which the researcher or a timer ends.

A model has no fixed number of slots here: it gets one for each person who is dealt to it. So only
the end of its round queues it for training. `status` says which round is open, `dealing` gives
out its tasks, `timer` keeps its time, and `ending` ends it.
"""
