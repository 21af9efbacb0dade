"""Readers that turn translation files into records."""
