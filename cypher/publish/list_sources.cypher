MATCH (graph:Phrasewalk)
MATCH (source:Source {generation: graph.generation})
RETURN source.name AS name, source.pairs AS pairs, source.langs AS langs,
       source.fingerprint AS fingerprint
ORDER BY name
