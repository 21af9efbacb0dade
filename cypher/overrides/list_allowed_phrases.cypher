// One spelling of each phrase that has an allowed pair.
MATCH (o:Override {lang: $lang, action: 'allow'})
WITH o.source AS source, min(o.phrase) AS phrase
RETURN phrase ORDER BY phrase
