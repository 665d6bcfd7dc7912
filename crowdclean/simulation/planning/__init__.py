"""How many people a study needs, and what a pilot says about its crowd."""
