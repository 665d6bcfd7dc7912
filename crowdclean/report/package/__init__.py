"""The export as a package to publish: what it leaves out, and how it is replayed elsewhere."""
