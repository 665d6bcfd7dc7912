"""The parts of the page on which a team marks a model's words. `pages.py` renders them."""
