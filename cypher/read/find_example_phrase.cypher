// Return a frequent phrase to use as an example. The sample bounds the cost on a large graph.
MATCH (phrase:Phrase {generation: $generation, lang: $lang})
WITH phrase LIMIT 20000
RETURN phrase.name AS name
ORDER BY size(name) > 5 AND NOT name CONTAINS " " DESC, phrase.count DESC, name LIMIT 1
