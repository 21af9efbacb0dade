MATCH (graph:Phrasewalk)
RETURN properties(graph) AS state
