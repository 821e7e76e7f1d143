"""The cures, as changes in no particular language."""
