import pytest

from tests.servers import PostgreSQL, Redis


@pytest.fixture(scope="package")
def postgresql():
    with PostgreSQL() as running:
        yield running


@pytest.fixture(scope="module")
def redis():
    with Redis() as running:
        yield running
