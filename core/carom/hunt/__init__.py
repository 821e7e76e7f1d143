"""Run many shots under a solver, and keep the smallest of each fault.

Shot number n depends only on the seed and n, so any process can make any shot. A hunt keeps two
bytes of verdict for each, which is all that a later hunt needs to be compared with it.
"""
