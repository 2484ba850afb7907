"""What execdocs knows of other Sphinx extensions. None of them has to be installed."""
