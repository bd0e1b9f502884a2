"""Numbers and yes-or-no answers as spreadsheets write them around the world."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from textlapse.errors import InputError

# Excel saves TRUE and FALSE in its own language.
YES = frozenset("1 on x y yes true ja oui sanning sant sí vero verdadeiro verdadero vrai waar wahr".split())  # noqa: SIM905
NO = frozenset("0 off n no false falsch falskt falso faux nee nein non onwaar".split())  # noqa: SIM905

_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' \u2019])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


def decimal_mark(numbers: Iterable[str], delimiter: str) -> str:
    """The one that a table's numbers show. Failing that, semicolons are where commas are taken."""
    clear = (number for number in numbers if not re.search(rf"(?<![\d.,:]){_AMBIGUOUS.pattern}$", number))
    shown = {match[1] for number in clear if (match := re.search(r"\d([.,])\d+$", number))}
    return shown.pop() if len(shown) == 1 else "," if delimiter == ";" else "."


def plain_number(cell: str, mark: str = ".") -> str:
    """A number or time with a decimal point and nothing between its thousands."""
    number = unicodedata.normalize("NFKC", cell)
    if either := _AMBIGUOUS.fullmatch(number):
        if either[1] != mark:
            large, small = number.replace(either[1], ""), number.replace(either[1], mark)
            raise InputError(f"{cell!r} can be read in two ways. Write {large} or {small}.")
    elif grouped := _GROUPED.fullmatch(number):
        number = number.replace(grouped[1], "")
    number = re.sub(r"(?<=\d),(?=\d)", ".", number)
    is_bare = re.fullmatch(r"-?\d+(?:\.\d+)?(?:[eE][+-]?\d\d?)?", number)
    return f"{Decimal(number).normalize():f}" if is_bare else number
