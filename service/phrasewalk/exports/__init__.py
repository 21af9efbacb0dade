"""Paraphrases in bulk, as files that search engines and spreadsheets load."""
