// Returns a Phrasewalk label that is on a node that Phrasewalk did not write.
MATCH (node:Phrase|Feature|Source|Pattern|LearnedWords)
WHERE node.generation IS NULL
RETURN [label IN labels(node)
        WHERE label IN ['Phrase', 'Feature', 'Source', 'Pattern', 'LearnedWords']][0] AS label
LIMIT 1
