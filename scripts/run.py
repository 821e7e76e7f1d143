"""Sets Carom up and runs it, where there is no bash. Arguments go to `carom`."""

from environment import install, run_module

install()
run_module("carom_visualizer")
