from concurrent.futures import ThreadPoolExecutor

from crowdclean.storage import Store


def test_secrets_are_made_once_and_survive_a_restart(store):
    with ThreadPoolExecutor(4) as pool, Store(store.url) as later:
        assert (
            set(pool.map(store.get_secret, ["a"] * 4))
            == {later.get_secret("a")}
            != {later.get_secret("b")}
        )
