"""What a checkout says: its files, its packages and its programs' options.

The checkout's code is only ever parsed. None of it is imported or run.
"""
