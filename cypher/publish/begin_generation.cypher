// The `untidy` flag stays set until all generations except the live one are deleted.
MATCH (graph:Phrasewalk)
SET graph.key = graph.key
WITH graph WHERE graph.lease_token = $token
SET graph.last_generation = graph.last_generation + 1, graph.untidy = true
RETURN graph.last_generation AS generation
