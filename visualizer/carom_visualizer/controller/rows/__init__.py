"""What the panels list, as plain records."""
