"""How the commands that run a server are stopped."""

import signal


def treat_sigterm_as_ctrl_c() -> None:
    """Have a service manager's SIGTERM raise `KeyboardInterrupt`, so that it stops us cleanly."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
