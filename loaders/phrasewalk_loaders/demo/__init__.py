"""The demo: a graph from the translated messages of a few open-source programs."""
