"""One pass that finds all that stands between a tree and a rehearsal."""
