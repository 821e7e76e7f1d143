from helpers import LONG

# They need the tools of six other languages, which only scripts/soak installs.
collect_ignore = [] if LONG else ["test_loggers.py"]
