"""Follow a reader through a scenario: the shell's variables and folder, at each command.

This is the package's only simulation of a shell's state.
"""
