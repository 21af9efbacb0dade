// Adds or replaces the overrides in $rows. With $keep_blocks, blocks are not replaced.
// The revision is incremented first, because its write lock serializes concurrent changes.
MATCH (graph:Phrasewalk)
SET graph.revision = coalesce(graph.revision, 0) + 1
WITH graph
CALL (graph) {
  UNWIND $rows AS row
  MERGE (o:Override {source: row.source, target: row.target})
  WITH o, row WHERE NOT ($keep_blocks AND coalesce(o.action, '') = 'block')
  SET o = row
  RETURN count(o) AS changed_count
}
CALL () { MATCH (o:Override) RETURN sum(o.digest) AS digest }
SET graph.overrides = digest
RETURN changed_count
