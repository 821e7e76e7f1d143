"""Web pages: figures and lessons that run this same Python in the browser."""
