import math

import numpy as np
import pytest
from PIL import Image
from skimage import data

from features.extractors.faces import face_score, prominence


def test_faces_count_by_size_and_centrality():
    boxes = np.array([[80, 30, 40, 40], [140, 40, 20, 20]])
    assert prominence(boxes, (200, 100)) == pytest.approx(0.4 + 0.2 * math.exp(-0.5))


def test_a_face_scores_and_a_cup_does_not():
    def squeezed(picture):
        return np.asarray(Image.fromarray(picture).resize((224, 224)))

    assert face_score(squeezed(data.astronaut()[:250, :444]), 16 / 9) > 0.2
    assert face_score(squeezed(data.coffee()), 3 / 2) == 0
