"""Augments labelled datasets with rewrites, in the format of the input."""
