"""Random walks over a phrase's neighborhood, and the two published methods."""
