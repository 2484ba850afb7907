"""A scenario's containers: their names, their GPUs and their removal."""
