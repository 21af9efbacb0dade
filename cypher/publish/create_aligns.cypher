// Neo4j reuses the element id of a node that was deleted before this transaction. Only a later
// lease holder deletes this generation, so one check of the lease covers the whole batch.
MATCH (graph:Phrasewalk) WHERE graph.lease_token = $token
WITH graph LIMIT 1
UNWIND range(0, size($a) - 1) AS i
MATCH (a) WHERE elementId(a) = $a[i]
MATCH (b) WHERE elementId(b) = $b[i]
CREATE (a)-[:ALIGNS {count: $count[i], forward: $forward[i], backward: $backward[i]}]->(b)
RETURN count(*) AS relationship_count
