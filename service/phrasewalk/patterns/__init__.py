"""Rewriting patterns over tagged tokens: the file format, parser, matcher, engine and store."""
