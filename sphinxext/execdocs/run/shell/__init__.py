"""One bash: start it, guard a statement, send it, hear the verdict, follow into another shell."""
