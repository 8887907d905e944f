"""Starting a user's own book, and adding tables to it."""
