"""Run steps in a real shell, and leave nothing behind."""
