// The overrides of $lang, or all if it is null.
MATCH (o:Override) WHERE $lang IS NULL OR o.lang = $lang
RETURN o.action AS action, o.lang AS lang, o.phrase AS phrase, o.paraphrase AS paraphrase
ORDER BY lang, phrase, paraphrase
