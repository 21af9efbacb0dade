"""Chinese: script conversion, and a tagger that corrects rjieba's output in context."""
