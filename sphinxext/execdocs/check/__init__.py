"""The static check: it reads commands, and runs none.

`reading` reads each block once. `scenario` follows a reader from block to block, and `checkout`
knows the repository's files and programs. The `rules` judge what those found, and `static`
applies the rules.
"""
