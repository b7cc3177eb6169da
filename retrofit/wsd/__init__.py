"""Word sense disambiguation and induction, and the similarity of words in context."""
