"""The commands that write the graph."""
