import pytest

import crowdclean
from tests.support.studies import describe_study

ARMS = [
    {"name": "paper", "branches": [5, 1, 1]},
    {
        "name": "ours",
        "branches": [5, 1, 1],
        "pick": "fresh",
        "effect": "focus",
        "aggregate": "dawid-skene",
        "workers": 3,
    },
]
GOLD = [{"name": "published", "accuracy": 0.4}, {"name": "topic", "keep": "relevant.txt"}]


@pytest.fixture(scope="package")
def results(tmp_path_factory):
    """A finished simulation with two arms, a quoted gold standard and a trained one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("results"))
        study = describe_study(ARMS, gold=GOLD, simulate={"error": 0.05})
        return crowdclean.simulate(study, jobs=1)
