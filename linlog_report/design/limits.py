"""The sizes past which a model is refused before any work is done."""

MOST_COLUMNS = 500
MOST_CLASSES = 20
MOST_CELLS = 10**9
LARGEST_VALUE = 1e60  # fourth powers must not overflow, nor those of its inverse vanish
