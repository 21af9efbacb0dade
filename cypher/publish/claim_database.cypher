MERGE (graph:Phrasewalk {key: 'phrasewalk'})
ON CREATE SET graph.format = $format, graph.uuid = randomUUID(), graph.revision = 0,
              graph.last_generation = 0, graph.languages = []
