// The first SET locks the node, so that the lease is read after a concurrent writer has committed.
MATCH (graph:Phrasewalk)
SET graph.key = graph.key
WITH graph
WHERE graph.lease_until IS NULL OR graph.lease_until < timestamp() OR graph.lease_owner = $owner
SET graph.lease_owner = $owner, graph.lease_token = $token,
    graph.lease_until = timestamp() + $milliseconds
RETURN properties(graph) AS state
