MATCH (graph:Phrasewalk)
SET graph.key = graph.key
WITH graph WHERE graph.lease_token = $token
REMOVE graph.lease_owner, graph.lease_token, graph.lease_until
