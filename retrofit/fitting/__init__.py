"""Runs a fit end to end."""
