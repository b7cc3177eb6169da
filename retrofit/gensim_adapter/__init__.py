"""Every import of gensim, and the base class that replaces its KeyedVectors without it."""
