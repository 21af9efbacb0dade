"""Text files, delimited tables, atomic writes and downloads."""
