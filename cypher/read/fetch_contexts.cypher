// Return the packed context words of the one-word phrases in $ids.
// The live generation is read after the rows, so the caller can check that they are complete.
UNWIND $ids AS id
MATCH (phrase:Phrase {id: id + $generation})
WITH collect([id, coalesce(phrase.contexts, $empty_bytes)]) AS rows
MATCH (graph:Phrasewalk)
RETURN rows, graph.generation AS live
