"""Names for the kinds of array that cross module borders."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.intp]
Vectors = NDArray[np.float32]
"""Embeddings, one a row."""
Images = NDArray[np.uint8]
"""RGB, with the channel last."""
