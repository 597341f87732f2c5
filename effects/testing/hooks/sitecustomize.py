"""Python runs this as it starts. It hooks into a test runner once one is imported.

Any Python may come here, so it is plain, and no failure of it reaches the program.
"""

import os
import sys

HOOKS = os.path.dirname(os.path.abspath(__file__))


def run_next_sitecustomize():
    # type: () -> None
    """The one that this file hides."""
    own = sys.modules.pop(__name__)
    places = [place for place in sys.path if os.path.abspath(place) == HOOKS]
    for place in places:
        sys.path.remove(place)
    try:
        __import__(__name__)
    except ImportError:
        pass
    finally:
        sys.modules.setdefault(__name__, own)
        sys.modules["grid_sitecustomize"] = own  # Python 2 empties a module that nothing holds.
        sys.path.append(HOOKS)


try:
    run_next_sitecustomize()
finally:
    try:
        __import__("grid_startup").install()
    except Exception:
        pass
