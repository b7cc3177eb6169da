"""Normalisation, tokenisation and inflection of strings."""
