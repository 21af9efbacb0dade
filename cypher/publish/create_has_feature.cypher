UNWIND range(0, size($a) - 1) AS i
MATCH (a) WHERE elementId(a) = $a[i]
MATCH (b) WHERE elementId(b) = $b[i]
CREATE (a)-[:HAS_FEATURE]->(b)
