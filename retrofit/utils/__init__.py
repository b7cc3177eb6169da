"""Argument validation, files, progress bars and text formatting. Nothing here imports NumPy."""
