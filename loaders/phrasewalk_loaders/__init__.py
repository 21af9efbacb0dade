"""Read translations from files, and publish their graph to Neo4j."""
