"""English lexical resources: WordNet and static word vectors. Both are optional."""
