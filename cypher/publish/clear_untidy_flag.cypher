MATCH (graph:Phrasewalk)
SET graph.key = graph.key
WITH graph WHERE graph.lease_token = $token
REMOVE graph.untidy
