import numpy as np
import pytest
import safetensors.numpy

from textlapse.errors import InputError
from textlapse.storage import weights

SOME = weights.Weights("kind", 2, {"a": np.arange(6.0).reshape(2, 3).T, "b": np.float32(2)}, {"sizes": [1]})


@pytest.fixture
def saved(tmp_path):
    weights.save(path := tmp_path / "some.safetensors", SOME)
    return path


def test_weights_come_back_as_they_were_saved_and_always_in_the_same_bytes(saved, tmp_path):
    loaded = weights.load(saved, "kind", 2)
    np.testing.assert_equal(vars(loaded), vars(SOME))
    weights.save(tmp_path / "again", loaded)
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


@pytest.mark.parametrize(
    ("kind", "version", "message"), [("other", 2, "for kind, not other"), ("kind", 3, "format version 2")]
)
def test_weights_for_something_else_are_refused(saved, kind, version, message):
    with pytest.raises(InputError, match=message):
        weights.load(saved, kind, version)


def test_a_file_cut_short_or_changed_anywhere_is_refused(saved):
    content = saved.read_bytes()
    changed = [content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :] for at in range(len(content))]
    for damaged in [b"", content[:-1], safetensors.numpy.save({"a": np.ones(1)}), *changed]:
        saved.write_bytes(damaged)
        with pytest.raises(InputError, match="is damaged, or is not"):
            weights.load(saved, "kind", 2)


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "absent", tmp_path):
        with pytest.raises(InputError, match="no weights file"):
            weights.load(path, "kind", 2)


def test_all_that_ships_has_a_card_and_stays_small():
    files = list(weights.FOLDER.glob("*.safetensors"))
    assert {file.stem for file in files} == {card.stem for card in weights.FOLDER.glob("*.md")}
    assert 0 < sum(file.stat().st_size for file in files) < 15_000_000
