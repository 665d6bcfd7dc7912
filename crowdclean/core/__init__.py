"""Plain values, errors, seeds and the tokeniser, which every other package may use."""
