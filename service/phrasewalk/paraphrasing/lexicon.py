"""Consults a language's lexical resources for candidates and for set phrases."""

import numpy as np

from phrasewalk.lang import get_language
from phrasewalk.lang.en.lexicon.relations import propose_entries
from phrasewalk.lang.en.wordnet_lookup import compute_query_senses, find_exact_entry
from phrasewalk.lang.phrases import AnalyzedPhrase, get_word_id
from phrasewalk.models import Models


def is_lexicalized(phrase: AnalyzedPhrase, lang: str, models: Models) -> bool:
    """Return whether a lexical resource has an entry for the whole phrase."""
    if models.cedict:
        return _find_cedict_entry(phrase, lang, models) >= 0
    if models.wordnet and get_language(lang).has_lexicon:
        return bool(len(find_exact_entry(models.wordnet, phrase)))
    return False


def propose_candidates(
    query: AnalyzedPhrase, lang: str, models: Models, count: int, *, is_stored: bool
) -> dict[int, str | None]:
    """Return the ids of about `count` related words. `is_stored` is whether the graph has `query`.

    A word with a text is a candidate even if the graph lacks it. Chinese needs that, because a
    corpus holds a much smaller share of its synonyms.
    """
    if models.cedict:
        entry = _find_cedict_entry(query, lang, models)
        words = models.cedict.propose_synonyms(entry, count * 4 // 5) if entry >= 0 else []
        return {get_word_id(word, lang): word for word in words}
    if not get_language(lang).has_lexicon:
        return {}
    ids = []
    if wordnet := models.wordnet:
        senses = compute_query_senses(wordnet, find_exact_entry(wordnet, query), query)
        if len(senses.synsets):
            entries, weights = propose_entries(wordnet.tables, senses)
            entries, groups = np.unique(entries, return_inverse=True)
            top = np.argsort(-np.bincount(groups, weights), kind="stable")[: count // 2 + 1]
            ids += [get_word_id(wordnet.get_name(e), lang) for e in entries[top].tolist()]
    if models.vectors and len(query.words) == 1 and (is_stored or ids):
        vector = models.vectors.embed_phrases([query.base])[0]
        ids += sorted(i for i, _ in models.vectors.find_nearest(vector, count // 2))
    return dict.fromkeys(ids)


def _find_cedict_entry(phrase: AnalyzedPhrase, lang: str, models: Models) -> int:
    ids = np.array([get_word_id(phrase.key, lang)])
    return int(models.cedict.look_up_words(ids)[0][0]) if models.cedict else -1
