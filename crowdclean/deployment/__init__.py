"""A study's model in service: its versions, its answers, and the feedback on them."""
