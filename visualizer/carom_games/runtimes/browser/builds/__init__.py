"""Tie a compiled or bundled script to the author's files, through its source map."""
