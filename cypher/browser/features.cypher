// A phrase's features, each with up to 4 other phrases that share it.
WITH "give up" AS phrase, "en" AS lang
MATCH (graph:Phrasewalk)
MATCH (start:Phrase {name: phrase})
WHERE start.lang = lang AND start.generation = graph.generation
MATCH feature_path = (start)-[:HAS_FEATURE]->(feature)
RETURN feature_path, COLLECT {
  MATCH shared = (feature)<-[:HAS_FEATURE]-(other)
  WHERE other <> start
  // A word class has many phrases, so take the most frequent of a sample.
  WITH shared, other LIMIT 2000
  RETURN shared ORDER BY other.count DESC, other.name LIMIT 4
} AS others
