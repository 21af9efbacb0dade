// Returns a row if a batch of create_aligns or create_has_feature was committed. A batch is atomic,
// so its first relationship decides.
MATCH (a) WHERE elementId(a) = $a[0] AND a.generation = $generation
MATCH (b) WHERE elementId(b) = $b[0] AND EXISTS { (a)-[:ALIGNS|HAS_FEATURE]->(b) }
RETURN size($a) AS relationship_count
