"""The kinds of explanation. `methods.py` lists them."""
