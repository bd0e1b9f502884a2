import numpy as np
import pyarrow.parquet as pq
from hypothesis import given, settings
from hypothesis.extra import numpy as arrays

from textlapse.storage.parquet import Features, read, write


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    arrays.arrays(
        arrays.integer_dtypes(endianness="=")
        | arrays.unsigned_integer_dtypes(endianness="=")
        | arrays.floating_dtypes(endianness="=", sizes=(16, 32, 64))
        | arrays.boolean_dtypes(),
        arrays.array_shapes(max_dims=4),
    )
)
def test_any_array_comes_back_as_it_was(tmp_path_factory, values):
    path = tmp_path_factory.getbasetemp() / "array.parquet"
    for column in (values, values[:0], values.T):
        write(path, Features({"column": column}))
        np.testing.assert_array_equal(read(path).columns["column"], column, strict=True)


def test_an_entry_is_plain_parquet_and_always_the_same(tmp_path):
    pictures = np.random.default_rng(0).random((3, 700, 500), np.float64)
    features = Features(
        {"word": np.array(["café", "", "xxh128:"]), "picture": pictures}, {"a": [1, "xxh128:"]}
    )
    write(tmp_path / "a", features)
    write(tmp_path / "b", read(tmp_path / "a"))
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert read(tmp_path / "b").facts == features.facts
    assert np.array_equal(read(tmp_path / "b").columns["picture"], pictures)
    assert pq.read_table(tmp_path / "b")["word"].to_pylist() == ["café", "", "xxh128:"]
