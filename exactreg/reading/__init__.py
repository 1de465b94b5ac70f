"""Users' text, files and Python values, turned into problems. Nothing here evaluates text as Python."""
