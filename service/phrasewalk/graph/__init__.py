"""Access to the graph in Neo4j."""
