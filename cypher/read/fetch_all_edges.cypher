// Return all packed edges of the phrases in $ids.
// The live generation is read after the rows, so the caller can check that they are complete.
UNWIND $ids AS id
MATCH (phrase:Phrase {id: id + $generation})
WITH collect([id, [coalesce(phrase.edges, $empty_bytes), coalesce(phrase.more_edges, $empty_bytes)]]) AS rows
MATCH (graph:Phrasewalk)
RETURN rows, graph.generation AS live
