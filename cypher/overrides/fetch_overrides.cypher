// The overrides whose source is in $ids.
MATCH (o:Override) WHERE o.source IN $ids
RETURN o.source AS source, o.action AS action, o.paraphrase AS paraphrase, o.phrase AS phrase
