// The text, count and features of some phrases.
// The live generation is read after the rows, which tells the caller that they were whole.
UNWIND $ids AS id
MATCH (phrase:Phrase {id: id + $generation})
WITH collect([id, [phrase.name, phrase.count, coalesce(phrase.features, $nothing)]]) AS rows
MATCH (graph:Phrasewalk)
RETURN rows, graph.generation AS live
