"""Records of runs, and what is decided from them."""
