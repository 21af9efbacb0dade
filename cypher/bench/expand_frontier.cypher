// Expand one level of the baseline's breadth-first search. Returns one row per edge.
UNWIND $ids AS id
MATCH (phrase:Phrase {id: id})
CALL (phrase) {
  MATCH (phrase)-[edge:ALIGNS]-(other:Phrase)
  WITH other, CASE WHEN startNode(edge) = phrase THEN edge.forward ELSE edge.backward END AS probability
  ORDER BY probability DESC
  LIMIT $edges
  RETURN other, probability
}
RETURN id, other.id AS other, other.lang AS lang, probability
