"""One module for each lexicon format. `registry` lists them."""
