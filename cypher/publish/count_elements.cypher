// These come from Neo4j's count store, in constant time.
CALL () { MATCH (node:Phrase) RETURN count(node) AS phrases }
CALL () { MATCH (node:Feature) RETURN count(node) AS features }
CALL () { MATCH (:Phrase)-[edge:ALIGNS]->() RETURN count(edge) AS pairs }
CALL () { MATCH (:Phrase)-[edge:HAS_FEATURE]->() RETURN count(edge) AS feature_links }
RETURN phrases, features, pairs, feature_links
