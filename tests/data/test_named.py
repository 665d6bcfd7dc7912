import hashlib
import json

import pytest

from crowdclean.data.named import load_named


@pytest.mark.parametrize(
    ("name", "digest"), [("demo", "9faac7d6f5650c7e"), ("leaky-tumours", "011d9e93aa1b35f0")]
)
def test_generated_data_stay_the_same_so_that_published_figures_hold(name, digest):
    rows = {split: table.rows for split, table in load_named(name).items()}
    assert hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16] == digest
