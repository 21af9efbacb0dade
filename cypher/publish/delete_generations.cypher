// Deletes the generations up to $last, except $live. This is safe for a loader whose lease has
// expired, since the next lease holder writes a later generation.
MATCH (node:Phrase|Pattern|LearnedWords)
WHERE 0 < node.generation <= $last AND node.generation <> $live
CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 2000 ROWS
