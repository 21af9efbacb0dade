MATCH (graph:Phrasewalk)
SET graph.key = graph.key
WITH graph WHERE graph.lease_token = $token
SET graph.lease_until = timestamp() + $milliseconds
RETURN true AS lease_held
