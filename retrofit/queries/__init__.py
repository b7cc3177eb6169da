"""Queries over a table and its senses. None needs gensim, so commands start without it."""
