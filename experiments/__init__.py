"""Shipped study files, their word lists, and an example of a model of your own."""
