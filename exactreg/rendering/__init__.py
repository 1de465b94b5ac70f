"""A Document turned into each output format."""
