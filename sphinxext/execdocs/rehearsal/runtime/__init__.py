"""The program behind every stand-in.

A page may call stand-ins hundreds of times, and each call is one `python -I -S`. So this package
is compiled into the rehearsal's scratch folder under the name below, imports nothing from its
parents, and leaves `pathlib`, `typing` and `subprocess` alone: they would triple its start-up.
"""

NAME = "execdocs_runtime"
