"""Inflects a candidate so that it agrees with the query that it replaces."""

from collections.abc import Sequence

from phrasewalk.lang.en import inflection
from phrasewalk.lang.phrases import AnalyzedPhrase, analyze_phrase, restore_case

_PARTICIPLE_TAGS = ("VBG", "VBN", "VBD")


def choose_form(
    query: AnalyzedPhrase, forms: Sequence[tuple[AnalyzedPhrase, float]]
) -> AnalyzedPhrase:
    """Return "quit" and "abandoned" for "gave up". See `Language.choose_form`."""
    top, top_probability = forms[0]
    # A participle that stands for an adjective keeps its form.
    if query.tag == "JJ" and top.tag in _PARTICIPLE_TAGS:
        return top
    tag = _find_shared_tag(query, top)
    if tag is None or tag == top.tag or top.names:
        return top
    # Later in a phrase, a verb's form may depend on the words before it.
    if tag.startswith("VB") and (query.head != top.head or top.head > 1 or "'" in top.key):
        return top
    # Some plurals, such as "goods" and "earnings", have a sense that their singular lacks.
    other_probability = sum(probability for _, probability in forms[1:])
    if (tag, top.tag) == ("NN", "NNS") and top_probability > max(0.01, 8 * other_probability):
        return top
    if inflection.guess_noun(top.words[top.head]):
        # Only the graph shows which forms an unknown noun has.
        return next((phrase for phrase, _ in forms if phrase.tag == tag), top)
    form = inflection.inflect_phrase(top.words[top.head], tag)
    # A tag does not distinguish "am" from "are".
    if query.stems[query.head] == top.stems[top.head] == "be":
        form = query.words[query.head]
    if form is None or form == top.words[top.head]:
        return top
    key = " ".join((*top.words[: top.head], form, *top.words[top.head + 1 :]))
    stored = next((phrase for phrase, _ in forms if phrase.key == key), None)
    return stored or analyze_phrase(restore_case(key, top), "en", tag, top.head)


def _find_shared_tag(query: AnalyzedPhrase, candidate: AnalyzedPhrase) -> str | None:
    """Return the query's most likely tag among the parts of speech that the candidate can have."""
    query_tags, candidate_tags = [query.tag or ""], [candidate.tag or ""]
    if len(query.words) == 1:
        query_tags += (tag for tag, _ in inflection.list_readings(query.key))
        candidate_tags += (
            tag for tag, _ in inflection.list_readings(candidate.stems[candidate.head])
        )
    families = set(map(inflection.get_tag_family, candidate_tags))
    return next((tag for tag in query_tags if inflection.get_tag_family(tag) in families), None)


def inflect_for_sentence(
    candidate: AnalyzedPhrase, query: AnalyzedPhrase, *, is_located: bool
) -> AnalyzedPhrase | None:
    tag = query.tag or ""
    family = inflection.get_tag_family(tag)
    # `choose_form` has already inflected a phrase that ends in its verb, such as "we came".
    if not is_located or (family == "VB" and query.head):
        return candidate
    if tag == "JJ" and candidate.tag in _PARTICIPLE_TAGS:
        return analyze_phrase(candidate.text, "en", tag)
    # "In a hurry" may become "quickly", although its head is a noun.
    if len(query.words) > 1 and family not in (
        "VB",
        inflection.get_tag_family(candidate.tag or ""),
    ):
        return candidate
    if tag == candidate.tag and inflection.guess_noun(candidate.words[candidate.head]):
        return candidate
    key = inflection.inflect_phrase(candidate.key, tag)
    return analyze_phrase(restore_case(key, candidate), "en", tag) if key else None
