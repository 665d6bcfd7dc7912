"""How often the processes that we start look for garbage. A caller's own process is left alone."""

import gc

_NEW_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_garbage_less_often() -> None:
    """Call this before the libraries load: by default, a tenth of that time goes on collecting."""
    gc.set_threshold(_NEW_OBJECTS_BETWEEN_COLLECTIONS)
