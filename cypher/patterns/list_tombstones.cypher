// Returns the tombstones: nodes that hide a built-in or learned pattern.
MATCH (:Phrasewalk)
MATCH (pattern:Pattern {generation: 0, removed: true})
RETURN pattern.name AS name, pattern.lang AS lang
