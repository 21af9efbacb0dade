// Return every property that the ranker needs of the phrases in $ids, in one round trip.
// The live generation is read after the rows, so the caller can check that they are complete.
UNWIND $ids AS id
MATCH (phrase:Phrase {id: id + $generation})
WITH collect([id, [
  phrase.name,
  phrase.count,
  coalesce(phrase.features, $empty_bytes),
  coalesce(phrase.edges, $empty_bytes),
  coalesce(phrase.contexts, $empty_bytes)
]]) AS rows
MATCH (graph:Phrasewalk)
RETURN rows, graph.generation AS live
