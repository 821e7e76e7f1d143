"""Sets Carom up and runs its tests, where there is no bash. Arguments go to pytest."""

import os

from environment import ROOT, install, run_module

install("test")
os.chdir(ROOT)
run_module("pytest", "-n", "auto")
