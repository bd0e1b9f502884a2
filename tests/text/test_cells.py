import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textlapse.errors import InputError
from textlapse.text.cells import decimal_mark, plain_number


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(0, 10**9), st.sampled_from([",.", ".,", " ,", "\xa0,", "\u202f,", "'."]))
def test_a_number_is_the_same_in_every_locale(cents, marks):
    cell = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert float(plain_number(cell)) == cents / 100


@pytest.mark.parametrize(
    ("cells", "delimiter", "first"),
    [
        (["41.500"], ",", "41.5"),
        (["41,500"], ";", "41.5"),
        (["41,500", "2,5"], ",", "41.5"),
        (["41.500", "0.250"], ";", "41.5"),
        (["1:01,5"], ";", "1:01.5"),
        (["1,2E+03"], ";", "1200"),
    ],
)
def test_the_table_settles_the_decimal_mark(cells, delimiter, first):
    assert plain_number(cells[0], decimal_mark(cells, delimiter)) == first


@pytest.mark.parametrize(("cell", "delimiter"), [("1,200", ","), ("1,200", "\t"), ("1.200", ";")])
def test_thousands_are_not_guessed_at(cell, delimiter):
    with pytest.raises(InputError, match="two ways"):
        plain_number(cell, decimal_mark([cell], delimiter))
