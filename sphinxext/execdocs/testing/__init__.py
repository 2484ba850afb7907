"""Scenarios as Sybil documents and pytest tests."""
