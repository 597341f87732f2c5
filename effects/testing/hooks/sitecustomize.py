"""Python runs this as it starts.

Any version may come here, so it is plain, and no failure of a hook reaches the program.
"""

import os
import sys

HOOKS = os.path.dirname(os.path.abspath(__file__))


def run_hidden_sitecustomize():
    # type: () -> None
    sys.path[:] = [place for place in sys.path if os.path.abspath(place) != HOOKS]
    own = sys.modules["grid_hook_site"] = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        pass
    finally:
        sys.modules.setdefault(__name__, own)


def start():
    # type: () -> None
    """The name of its code is no file's, for the reason that HookLoader gives."""
    module = sys.modules["grid_hook_startup"] = type(sys)("grid_hook_startup")
    with open(os.path.join(HOOKS, "grid_hook_startup.py"), "rb") as file:
        exec(compile(file.read(), "<grid_hook_startup>", "exec"), vars(module))
    module.install()


try:
    run_hidden_sitecustomize()
finally:
    try:
        start()
    except Exception:
        pass
