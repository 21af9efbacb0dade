// Users' patterns come last, so that they replace learned ones of the same name.
MATCH (graph:Phrasewalk)
MATCH (pattern:Pattern)
WHERE pattern.lang IN $langs
  AND (pattern.generation = 0
    OR pattern.generation = graph.generation
      AND pattern.origin <> $built_in
      AND pattern.confidence >= $min_confidence)
RETURN properties(pattern) AS pattern
ORDER BY pattern.generation DESC, pattern.name
