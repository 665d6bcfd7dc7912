"""A study before it runs: its file and data loaded, checked and prepared for training."""
