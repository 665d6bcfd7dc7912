import pytest

from crowdclean.storage import Store
from tests.support.hand_built import build_example, build_marked_example
from tests.support.simulations import simulate_two_arms
from tests.support.studies import Clock


@pytest.fixture(scope="package")
def example(tmp_path_factory):
    """A snapshot of `build_example`. Tests must not change it or its study."""
    folder = tmp_path_factory.mktemp("example")
    with Store(folder / "example.db", clock=Clock()) as store:
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            built = build_example(store)
        yield built.take_snapshot()


@pytest.fixture(scope="package")
def marked(tmp_path_factory):
    """A snapshot of `build_marked_example`. Tests must not change it or its study."""
    folder = tmp_path_factory.mktemp("marked")
    with Store(folder / "marked.db", clock=Clock()) as store:
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            built = build_marked_example(store)
        yield built.take_snapshot()


@pytest.fixture(scope="package")
def simulated(tmp_path_factory):
    """The results of a whole simulated study, with models that were really trained."""
    return simulate_two_arms(tmp_path_factory.mktemp("simulated"))
