"""The static check: it reads commands, and runs none.

`pages` loads the pages, and `reading` reads each block once. `scenario` follows a reader from block
to block, and `checkout` knows the repository's files and programs. `static` applies the `rules`.
"""
