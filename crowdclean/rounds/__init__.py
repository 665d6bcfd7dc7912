"""One round as a pure function: votes in; a model, its scores and the next tasks out."""
