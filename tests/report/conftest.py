import pytest

from tests.support.simulations import simulate_two_arms


@pytest.fixture(scope="package")
def results(tmp_path_factory):
    """The results of a whole simulated study, with models that were really trained."""
    return simulate_two_arms(tmp_path_factory.mktemp("results"))
