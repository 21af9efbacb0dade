// A retry replaces the nodes of an earlier attempt.
CALL () { MATCH (old:Pattern {generation: $generation}) DELETE old }
UNWIND $patterns AS row
CREATE (pattern:Pattern)
SET pattern = row, pattern.generation = $generation
