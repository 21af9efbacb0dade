// Run after delete_generations, when these have no relationships left.
MATCH (node:Feature)
WHERE 0 < node.generation <= $last AND node.generation <> $live
CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 20000 ROWS
