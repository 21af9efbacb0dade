// Return the patterns that users added. Generation 0 persists across loads.
MATCH (pattern:Pattern {generation: 0})
RETURN properties(pattern) AS pattern
