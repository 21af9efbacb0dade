// The 15 translations that contribute most to the pivot probability of two phrases.
WITH "give up" AS phrase, "abandon" AS other, "en" AS lang
MATCH (graph:Phrasewalk)
MATCH (a:Phrase {name: phrase})
WHERE a.lang = lang AND a.generation = graph.generation
MATCH (b:Phrase {name: other})
WHERE b.lang = lang AND b.generation = graph.generation
// Each phrase's edges are read once and then grouped, which is fast even for frequent words.
UNWIND [a, b] AS side
MATCH (side)-[edge:ALIGNS]-(pivot)
WITH a, b, pivot, collect(DISTINCT edge) AS edges
WHERE size(edges) = 2
WITH a, b, pivot, edges, reduce(p = 1.0, edge IN edges |
  p * CASE WHEN startNode(edge) = a OR endNode(edge) = b THEN edge.forward ELSE edge.backward END
) AS probability
RETURN a, pivot, b, edges, probability
ORDER BY probability DESC, pivot.name LIMIT 15
