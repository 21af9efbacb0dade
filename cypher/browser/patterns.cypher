// A language's sentence patterns, as a table: user-defined first, then by descending support.
WITH "zh" AS lang
MATCH (graph:Phrasewalk)
MATCH (pattern:Pattern {lang: lang})
WHERE pattern.generation IN [0, graph.generation]
  AND NOT EXISTS { (:Pattern {name: pattern.name, generation: 0, removed: true}) }
RETURN pattern.name AS name, pattern.group AS group, pattern.match AS match,
  pattern.generate AS generate, pattern.support AS support, pattern.origin AS origin
ORDER BY pattern.generation, support DESC, name LIMIT 200
