from itertools import pairwise

from hypothesis import strategies as st


def in_pieces(data):
    """The same bytes, as any series of reads might deliver them."""
    cuts = st.lists(st.integers(0, len(data))).map(sorted)
    return cuts.map(lambda cuts: [data[a:b] for a, b in pairwise([0, *cuts, len(data)])])
