"""Filters that need only the texts of a query and a candidate."""

from phrasewalk.lang import Language, get_language
from phrasewalk.lang.phrases import AnalyzedPhrase
from phrasewalk.paraphrasing.job import RankingJob

# A candidate that starts or ends with a word of these classes is padded, unless the query does too.
_LEADING_PADDING = frozenset(
    {"article", "possessive", "pronoun", "infinitive", "conjunction", "auxiliary", "modal"}
)
_TRAILING_PADDING = frozenset(
    {"article", "possessive", "pronoun", "conjunction", "auxiliary", "modal", "copula"}
)
_INTERCHANGEABLE_CLASSES = (
    {"article", "determiner", "possessive"},
    {"preposition", "infinitive", "conjunction"},
    {"conjunction", "interrogative"},
    {"auxiliary", "copula", "modal"},
)


def filter_by_text(job: RankingJob) -> None:
    query, lang = job.retrieval.query, job.retrieval.lang
    job.candidates = [c for c in job.candidates if not is_rejected(query, c.phrase, lang)]
    for row, candidate in enumerate(job.candidates):
        candidate.row = row


def is_rejected(query: AnalyzedPhrase, candidate: AnalyzedPhrase, lang: str) -> bool:
    """Return whether a candidate is padded, a fragment, the query itself or its negation, or has
    another number or person."""
    language = get_language(lang)
    return (
        (query.invariants != candidate.invariants and not _omits_number(query, candidate))
        or _is_padded(query, candidate, language)
        or language.is_variant(query, candidate)
        or language.is_fragment(query, candidate)
        or (query.core == candidate.core and is_opposite(query, candidate, language))
    )


def is_suspect(query: AnalyzedPhrase, candidate: AnalyzedPhrase, lang: str) -> bool:
    """Return whether a candidate's text suggests an opposite or another number. Such a text can
    still be a synonym: "fill out" for "fill in", or "another" for "one more"."""
    return query.invariants != candidate.invariants or is_opposite(
        query, candidate, get_language(lang)
    )


def _omits_number(first: AnalyzedPhrase, second: AnalyzedPhrase) -> bool:
    """Return whether one phrase has only a number that another word can imply, as "another" and
    "null" do, and the other phrase has no number."""
    return not (first.invariants and second.invariants) and (
        first.invariants | second.invariants
    ) <= {"0", "1"}


def _is_padded(query: AnalyzedPhrase, candidate: AnalyzedPhrase, language: Language) -> bool:
    """Return whether a candidate includes a function word of the surrounding sentence."""
    first, last = candidate.classes[0], candidate.classes[-1]
    if len(candidate.words) == 1:
        # A lone function word is the residue of a misaligned phrase.
        return first in _LEADING_PADDING - {"conjunction", "modal"} and not query.classes[0]
    if candidate.key in language.set_phrases:
        return False
    if first and not _are_interchangeable(first, query.classes[0]) and "'" not in query.words[0]:
        if first in _LEADING_PADDING and not language.starts_with_main_verb(candidate):
            return True
        if first == "copula" and query.tag and not query.tag.startswith(("VB", "MD")):
            return True
        is_bare = not query.classes[0] and (query.tag or "").startswith(("NN", "VB"))
        if is_bare and first in ("preposition", "determiner"):
            return True
    return language.has_padded_end(query, candidate) or (
        last in _TRAILING_PADDING
        and not _are_interchangeable(last, query.classes[-1])
        and "'" not in query.words[-1]
    )


def _are_interchangeable(first: str | None, second: str | None) -> bool:
    return first == second or any({first, second} <= group for group in _INTERCHANGEABLE_CLASSES)


def is_opposite(query: AnalyzedPhrase, candidate: AnalyzedPhrase, language: Language) -> bool:
    """Return whether a negation, an affix or an exchanged word reverses the query."""
    old, new = set(language.get_morphemes(query)), set(language.get_morphemes(candidate))
    added = new - old
    is_reversed = any(_are_antonyms(a, b, language) for a in old - new for b in added)
    # Two reversals cancel, as in "not possible" and "impossible".
    return (query.negation_count + candidate.negation_count + is_reversed) % 2 == 1


def _are_antonyms(first: str, second: str, language: Language) -> bool:
    if frozenset((first, second)) in language.antonyms:
        return True
    orders = ((first, second), (second, first))
    if first[-3:] == second[-3:]:
        shorter, longer = sorted((first, second), key=len)
        if longer.removesuffix(shorter) in language.negative_prefixes:
            return longer.endswith(shorter) and len(shorter) > 2
        return any(
            a.startswith(x) and b == y + a.removeprefix(x)
            for x, y in language.antonym_prefixes
            for a, b in orders
        )
    return first[:3] == second[:3] and any(
        a.endswith(x) and b == a.removesuffix(x) + y
        for x, y in language.antonym_suffixes
        for a, b in orders
    )


def changes_names(query: AnalyzedPhrase, candidate: AnalyzedPhrase) -> bool:
    """Return whether a candidate has another name. Initials count as the same name."""
    if query.names == candidate.names:
        return False
    return query.letters != _get_initials(candidate) and candidate.letters != _get_initials(query)


def _get_initials(phrase: AnalyzedPhrase) -> str:
    return "".join(w[0] for w, kind in zip(phrase.words, phrase.classes, strict=True) if not kind)
