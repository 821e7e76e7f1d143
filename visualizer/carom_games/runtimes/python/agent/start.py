"""`python start.py JOB`. The package gets a private name, so it cannot hide a game's module."""

import os
import sys

if __name__ == "__main__":
    at_start = set(sys.modules)
    package = type(sys)("_carom_agent")
    package.__path__ = [os.path.dirname(os.path.abspath(__file__))]
    sys.modules[package.__name__] = package
    if sys.path and os.path.abspath(sys.path[0]) == package.__path__[0]:
        del sys.path[0]
    __import__("_carom_agent.launch").launch.main(sys.argv[1], at_start)
