import pytest

from tests.support.chat import StandIn
from tests.support.servers import serve_in_thread


@pytest.fixture
def server():
    stand_in = StandIn()
    with serve_in_thread(stand_in.app) as stand_in.url:
        yield stand_in
