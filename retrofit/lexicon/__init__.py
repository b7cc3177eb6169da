"""Represents, reads and writes lexicons."""
