SHOW RANGE INDEXES YIELD name, state, labelsOrTypes, properties
WHERE labelsOrTypes + properties IN [['Phrase', 'id'], ['Phrase', 'name'], ['Feature', 'id']]
RETURN name, state
