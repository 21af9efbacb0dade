"""Filters that read the ranking features and the English translations."""

from difflib import SequenceMatcher

import numpy as np

from phrasewalk.lang import Language, get_language
from phrasewalk.lang.phrases import AnalyzedPhrase
from phrasewalk.paraphrasing.filters.text import changes_names, is_opposite, is_suspect
from phrasewalk.paraphrasing.job import RankingJob

# The `translation_overlap` from which each kind of doubtful candidate is kept.
_MIN_OVERLAP_ACRONYM = 0.1
_MIN_OVERLAP_CO_HYPONYM = 0.15
_MIN_OVERLAP_NESTED = 0.3
_MIN_OVERLAP_OTHER_NUMBER = 0.3
_MIN_OVERLAP_OPPOSITE = 0.5
# The share of dictionary glosses from which two words are synonyms, whatever their characters.
_MIN_GLOSS_SHARE = 0.3


def filter_by_meaning(job: RankingJob) -> None:
    """Remove opposites, other names, co-hyponyms, fragments and irregular inflections."""
    if not job.candidates:
        return
    query, language = job.retrieval.query, get_language(job.retrieval.lang)
    # A word such as "dust" shares both synonym and antonym relations, so the two are compared.
    agreement = _sum_relations(job, "same", "similar", "hypernym")
    opposition = _sum_relations(job, "antonym") + 0.5 * _sum_relations(job, "far_antonym")
    if job.translations and job.translations.ids[0, 0]:
        rejected = opposition > 0.02 + 0.5 * agreement
        is_synonym = np.zeros(len(rejected), bool)
        if job.translations.phrases and (english_query := job.translations.phrases[0]):
            rejected |= [
                bool(english and _differ_in_english(query, p, english_query, english, language))
                for p, english in zip(job.phrases, job.translations.phrases[1:], strict=True)
            ]
    else:
        # WordNet compares only content words, so a negation on one side exchanges its relations.
        is_negated = np.array([(query.negation_count + p.negation_count) % 2 for p in job.phrases])
        rejected = np.where(is_negated, agreement > opposition, opposition > agreement)
        shares_sense = (_sum_relations(job, "same") > 0) & (_sum_relations(job, "antonym") == 0)
        is_synonym = np.where(is_negated, opposition > agreement, shares_sense)
        rejected |= _mark_other_names(job) | _mark_co_hyponyms(job)
    for index, phrase in enumerate(job.phrases):
        if is_suspect(query, phrase, language.code):
            rejected[index] |= not (is_synonym[index] or _clears_suspicion(job, index, language))
        elif language.is_short_and_long_form(query, phrase):
            rejected[index] |= not _confirms_nested_form(job, index)
    rejected |= _mark_weaker_antonyms(job, language)
    job.candidates = [job.candidates[i] for i in np.flatnonzero(~rejected).tolist()]


def _get_column(job: RankingJob, name: str) -> np.ndarray:
    """Return a feature's value for each candidate, which is NaN if it is absent."""
    column = job.features.get(name)
    return np.full(len(job.candidates), np.nan) if column is None else np.asarray(column)


def _sum_relations(job: RankingJob, *relations: str) -> np.ndarray:
    columns = [_get_column(job, f"wordnet_{name}_reach") for name in relations]
    return np.asarray(np.fmax(sum(columns[1:], columns[0]), 0))


def _mark_other_names(job: RankingJob) -> np.ndarray:
    query = job.retrieval.query
    marked = np.array([changes_names(query, phrase) for phrase in job.phrases])
    # An acronym such as "URL" is often a common noun.
    is_query_acronym = next((form.name for form in job.retrieval.forms.values()), "").isupper()
    for index in np.flatnonzero(marked).tolist():
        phrase = job.candidates[index].phrase
        is_common = (
            not phrase.names if is_query_acronym else phrase.text.isupper() and not query.names
        )
        overlap = _get_column(job, "translation_overlap")[index]
        # "USA" and "United States" name one thing.
        is_alias = _get_column(job, "wordnet_same_joint")[index] > 0.3
        marked[index] = not (is_alias or (is_common and overlap >= _MIN_OVERLAP_ACRONYM))
    return marked


def _mark_co_hyponyms(job: RankingJob) -> np.ndarray:
    """Mark the nouns, such as "liver" for "kidney", that are related but rarely translate alike."""
    # With several senses, a word of the same category often does replace the query.
    is_noun = (job.retrieval.query.tag or "").startswith("NN")
    if not is_noun or job.features.get("query_sense_count") != 1:
        return np.zeros(len(job.candidates), bool)
    is_unrelated = _sum_relations(job, "same", "hypernym", "hyponym", "grandparent", "similar") == 0
    is_weak = _get_column(job, "translation_overlap") < _MIN_OVERLAP_CO_HYPONYM
    return np.asarray(is_unrelated & is_weak & (_get_column(job, "wordnet_senses") > 0))


def _clears_suspicion(job: RankingJob, index: int, language: Language) -> bool:
    """Return whether evidence shows that a suspect candidate means the same as the query."""
    query, phrase = job.retrieval.query, job.candidates[index].phrase
    overlap = float(_get_column(job, "translation_overlap")[index])
    if _get_column(job, "cedict_joint_share")[index] >= _MIN_GLOSS_SHARE:
        return overlap > 0
    if not is_opposite(query, phrase, language):
        return overlap >= _MIN_OVERLAP_OTHER_NUMBER
    # A negation can reverse an unrelated word, as in "not allowed" for "forbidden". Antonyms often
    # get a common translation from the aligner, but rarely in three languages.
    is_unrelated = set(language.get_morphemes(query)).isdisjoint(language.get_morphemes(phrase))
    is_negated_antonym = is_unrelated and query.negation_count != phrase.negation_count
    has_support = is_negated_antonym or bool(_get_column(job, "languages")[index] >= 3)
    return has_support and overlap >= _MIN_OVERLAP_OPPOSITE


def _confirms_nested_form(job: RankingJob, index: int) -> bool:
    """Return whether a word's short or long form is a synonym, and not a fragment or a compound."""
    if _get_column(job, "cedict_shared_glosses")[index] > 0:
        return True
    if "in_cedict" in job.features and not _get_column(job, "cedict_word_overlap")[index] > 0:
        return False
    return bool(_get_column(job, "translation_overlap")[index] >= _MIN_OVERLAP_NESTED)


def _mark_weaker_antonyms(job: RankingJob, language: Language) -> np.ndarray:
    """Of two candidates such as "consistent" and "inconsistent", mark the less supported one."""
    phrases, evidence = job.phrases, _get_column(job, "pivot_mutual")
    indexes = {phrase.key: index for index, phrase in enumerate(phrases)}
    prefixes = language.negative_prefixes
    marked = np.zeros(len(phrases), bool)
    for key, index in indexes.items():
        for prefix in prefixes if key.startswith(prefixes) else ():
            antonym = indexes.get(key.removeprefix(prefix), index)
            if evidence[antonym] != evidence[index]:
                marked[min(index, antonym, key=evidence.__getitem__)] = True
    return marked


def _differ_in_english(
    query: AnalyzedPhrase,
    candidate: AnalyzedPhrase,
    english_query: AnalyzedPhrase,
    english_candidate: AnalyzedPhrase,
    language: Language,
) -> bool:
    """Return whether the most probable translations show an inflection or another meaning."""
    first, second = english_query, english_candidate
    can_inflect = not language.is_unspaced
    if first.key == second.key:
        return can_inflect and _are_spelled_alike(query, candidate, 0.85)
    if first.core == second.core and can_inflect and _are_spelled_alike(query, candidate, 0.6):
        return True
    if first.invariants and second.invariants and first.invariants != second.invariants:
        return True
    is_comparable = first.core == second.core or not (first.negation_count or second.negation_count)
    return changes_names(first, second) or (
        is_comparable and is_opposite(first, second, get_language("en"))
    )


def _are_spelled_alike(first: AnalyzedPhrase, second: AnalyzedPhrase, min_ratio: float) -> bool:
    """Detect inflections that a stemmer misses, such as "aufgeben" and "aufgegeben"."""
    return len(first.words) == len(second.words) and all(
        a == b or SequenceMatcher(None, a, b).ratio() >= min_ratio
        for a, b in zip(first.words, second.words, strict=True)
    )
