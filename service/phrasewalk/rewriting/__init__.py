"""Rewrites whole texts with patterns and phrase substitution. rewriter.py shows the stages."""
