"""Linear algebra over any number system, with every step kept as data."""
