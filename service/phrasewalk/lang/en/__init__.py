"""English: the dictionary, inflection, tagger and lexical resources."""
