// Returns a row if the database has no user data: at most the demo or an unfinished generation.
// The SET blocks writes of overrides and patterns until the transaction ends.
MATCH (graph:Phrasewalk)
SET graph.key = graph.key
WITH graph
WHERE graph.lease_token = $token AND (graph.demo OR size(coalesce(graph.languages, [])) = 0)
  AND NOT EXISTS {
    MATCH (node)
    WHERE node <> graph
      AND NOT (node:Phrase|Feature|Source|Pattern|LearnedWords
               AND coalesce(node.generation, 0) > 0)
  }
RETURN graph {.key, .format, .uuid, .revision, .last_generation, .untidy, .lease_owner,
              .lease_token, .lease_until} AS retained_state
