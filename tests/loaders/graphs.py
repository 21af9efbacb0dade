"""Read a whole graph from Neo4j, for comparison."""

_MATCH_LIVE_PHRASES = "MATCH (g:Phrasewalk) MATCH (a:Phrase {generation: g.generation})"


def read_graph_content(cypher):
    """Return the live graph's phrases and relationships, independent of the generation."""
    phrases = cypher(
        f"{_MATCH_LIVE_PHRASES}"
        " RETURN a {.*, id: a.id - a.generation, generation: 0} AS a ORDER BY a.id"
    )
    edges = cypher(
        f"{_MATCH_LIVE_PHRASES}-[r]->(b)"
        " RETURN a.name, b.name, properties(r) AS r ORDER BY a.id, b.id"
    )
    return phrases, edges
