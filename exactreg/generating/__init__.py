"""Exercises whose numbers are friendly by hand."""
