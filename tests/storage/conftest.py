from tests.extract.conftest import python  # noqa: F401
