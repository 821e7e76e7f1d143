"""For maintainers: benchmarks, the pictures in the docs, and a driver for the real window."""
