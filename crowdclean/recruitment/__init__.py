"""Where workers come from, where they are sent afterwards, and who is owed pay."""
