"""The default method. docs/methods.md describes its steps."""
