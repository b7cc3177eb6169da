"""The data that higher layers share: table, alignment, fit result, sense and report."""
