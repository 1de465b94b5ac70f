"""The maths tree: formulas as a teacher writes them, shared by the readers and the printers."""
