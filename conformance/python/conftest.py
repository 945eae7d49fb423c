import os

import pytest
from azure.data.tables import TableServiceClient

from support import fresh_name


@pytest.fixture
def service():
    # No retries: they would hide a 500.
    with TableServiceClient.from_connection_string(os.environ["TABLE_CONNECTION_STRING"],
                                                   retry_total=0) as service:
        yield service


@pytest.fixture
def table(service):
    table = service.create_table(fresh_name())
    yield table
    table.delete_table()
