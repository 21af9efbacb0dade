// Returns the nodes of a batch of create_phrases, if it was committed. A first load has no index
// yet, so this scans the label once.
MATCH (node:Phrase {generation: $generation}) WHERE node.id - $generation IN $id
WITH collect(node.id - $generation) AS ids, collect(elementId(node)) AS element_ids
WHERE size(ids) > 0
RETURN ids, element_ids
