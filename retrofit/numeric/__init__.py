"""Arrays, sparse matrices and threads, with no knowledge of words."""
