"""One reader module for each file format."""
