MATCH (node:LearnedWords {generation: $generation})
RETURN node.lang AS lang, node.words AS words
