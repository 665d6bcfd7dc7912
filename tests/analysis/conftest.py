import pytest

from crowdclean.storage import Store
from tests.support.hand_built import build_example, build_marked_example
from tests.support.simulations import simulate_two_arms
from tests.support.studies import Clock


def hold_snapshot(build, folder):
    """Build a study in the folder, and yield its snapshot while its database is open."""
    with Store(folder / "study.db", clock=Clock()) as store:
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            built = build(store)
        yield built.take_snapshot()


@pytest.fixture(scope="package")
def example(tmp_path_factory):
    """A snapshot of `build_example`. Tests must not change it or its study."""
    yield from hold_snapshot(build_example, tmp_path_factory.mktemp("example"))


@pytest.fixture(scope="package")
def marked(tmp_path_factory):
    """A snapshot of `build_marked_example`. Tests must not change it or its study."""
    yield from hold_snapshot(build_marked_example, tmp_path_factory.mktemp("marked"))


@pytest.fixture(scope="package")
def simulated(tmp_path_factory):
    """The results of a whole simulated study, with models that were really trained."""
    return simulate_two_arms(tmp_path_factory.mktemp("simulated"))
