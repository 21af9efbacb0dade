"""Detects the format, languages and grouping of input files."""
