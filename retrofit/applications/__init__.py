"""Synonym search, relation classification and sentence comparison."""
