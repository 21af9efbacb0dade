// Makes a generation the live one, with its sources, in one transaction.
MATCH (graph:Phrasewalk)
SET graph.key = graph.key
WITH graph WHERE graph.lease_token = $token
SET graph += $state, graph.generation = $generation
WITH graph
CALL () {
  MATCH (old:Source) WHERE old.generation IS NOT NULL
  DETACH DELETE old
}
CALL () {
  UNWIND $sources AS row
  CREATE (source:Source)
  SET source = row, source.generation = $generation
}
RETURN true AS lease_held
