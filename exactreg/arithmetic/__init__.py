"""Number systems: choosing one, deciding zero, and rounding correctly."""
