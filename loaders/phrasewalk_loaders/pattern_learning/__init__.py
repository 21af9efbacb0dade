"""Learns rewriting patterns from groups of paraphrases."""
