// Return the columns of read/fetch_candidates, and the remaining packed edges.
UNWIND $ids AS id
MATCH (phrase:Phrase {id: id + $generation})
WITH collect([id, [
  phrase.name,
  phrase.count,
  coalesce(phrase.features, $empty_bytes),
  coalesce(phrase.edges, $empty_bytes),
  coalesce(phrase.contexts, $empty_bytes),
  coalesce(phrase.more_edges, $empty_bytes)
]]) AS rows
MATCH (graph:Phrasewalk)
RETURN rows, graph.generation AS live
