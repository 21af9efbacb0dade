// Returns whether the database has any node, and a Phrasewalk label that is in use.
RETURN EXISTS { () } AS has_nodes,
       CASE
         WHEN EXISTS { (:Phrase) } THEN 'Phrase'
         WHEN EXISTS { (:Feature) } THEN 'Feature'
         WHEN EXISTS { (:Source) } THEN 'Source'
         WHEN EXISTS { (:Pattern) } THEN 'Pattern'
         WHEN EXISTS { (:Override) } THEN 'Override'
         WHEN EXISTS { (:LearnedWords) } THEN 'LearnedWords'
       END AS label
