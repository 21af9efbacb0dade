// Deletes the users' nodes whose ids are in $ids, and creates $nodes, in one transaction.
// The revision is incremented first, because its write lock serializes concurrent changes.
MATCH (graph:Phrasewalk)
SET graph.revision = coalesce(graph.revision, 0) + 1
WITH graph
CALL (graph) {
  MATCH (old:Pattern {generation: 0})
  WHERE old.lang + ':' + old.name IN $ids
  DELETE old
}
UNWIND $nodes AS node
CREATE (pattern:Pattern)
SET pattern = node, pattern.generation = 0
