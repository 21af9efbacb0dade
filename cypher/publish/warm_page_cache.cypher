// Loads the properties that walks read into the page cache of a newly imported store.
MATCH (phrase:Phrase)
RETURN sum(size(phrase.edges) + size(phrase.name)) AS bytes
