"""The fitting methods. `registry` lists them."""
