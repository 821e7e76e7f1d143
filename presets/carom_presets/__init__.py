"""Data only: cases, levels and lessons."""
