"""Pictures as plain lists of primitives. No GUI library is imported here."""
