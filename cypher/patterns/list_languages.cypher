// Returns the languages that have patterns in the graph.
MATCH (:Phrasewalk)
MATCH (pattern:Pattern)
RETURN DISTINCT pattern.lang AS lang
