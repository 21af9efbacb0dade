// Removes the overrides that are in $pairs as [source, target]. If $pairs is null, it removes
// all overrides of $lang. If $lang is null too, it removes all overrides.
MATCH (graph:Phrasewalk)
SET graph.revision = coalesce(graph.revision, 0) + 1
WITH graph
CALL (graph) {
  MATCH (o:Override)
  WHERE ($lang IS NULL OR o.lang = $lang) AND ($pairs IS NULL OR [o.source, o.target] IN $pairs)
  DELETE o
  RETURN count(*) AS changed_count
}
CALL () { MATCH (o:Override) RETURN sum(o.digest) AS digest }
SET graph.overrides = digest
RETURN changed_count
