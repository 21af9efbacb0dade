"""Writes the pairs that users allow or block."""
