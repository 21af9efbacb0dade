"""A rule-based English tagger: context selects among the tags in a word's dictionary entry.

Tags are the Penn Treebank's. A contraction is one token, so its tag joins those of its parts:
"I'm" is PRP+VBP, "can't" is MD+RB and "Tom's" is NNP+POS or NNP+VBZ.
"""

from collections.abc import Sequence
from functools import lru_cache

from phrasewalk.lang import get_language
from phrasewalk.lang.en.inflection import get_usual_tag, lemmatize_word, list_readings
from phrasewalk.lang.tokenizer import WORD_CACHE_SIZE, is_word

_WORD_LISTS = get_language("en").read_word_lists("tagger")
_TAG_OVERRIDES: dict[str, str] = {
    word: tag for tag, words in _WORD_LISTS["tag_overrides"].items() for word in words
}
_CLITIC_TAGS: dict[str, str] = _WORD_LISTS["clitic_tags"]
_SUFFIX_TAGS: dict[str, str] = _WORD_LISTS["suffix_tags"]
_SUBJECT_PRONOUNS = frozenset(_WORD_LISTS["subject_pronouns"])
_SINGULAR_SUBJECTS = frozenset(_WORD_LISTS["singular_subjects"])
_PRONOMINAL_DETERMINERS = frozenset(_WORD_LISTS["pronominal_determiners"])
_BE = frozenset(_WORD_LISTS["forms_of_be"])
_HAVE = frozenset(_WORD_LISTS["forms_of_have"])
_DO = frozenset(_WORD_LISTS["forms_of_do"])
_BARE_INFINITIVE_VERBS = frozenset(_WORD_LISTS["bare_infinitive_verbs"])
_GERUND_VERBS = frozenset(_WORD_LISTS["gerund_verbs"])
_CLAUSE_INTRODUCERS = frozenset(_WORD_LISTS["clause_introducers"])
_IMPERATIVE_VERBS = frozenset(_WORD_LISTS["imperative_verbs"])
_EXTRA_VERBS = frozenset(_WORD_LISTS["extra_verbs"])
_NOUNS_AFTER_TO = frozenset(_WORD_LISTS["nouns_after_to"])
_PARTICIPIAL_ADJECTIVES = frozenset(_WORD_LISTS["participial_adjectives"])
_OBJECT_START_TAGS = ("DT", "PRP", "PRP$")
_OBJECT_OR_NAME_TAGS = (*_OBJECT_START_TAGS, "NNP")
_NOMINAL_TAGS = ("NN", "JJ", "CD")
_FINITE_TAGS = ("VBD", "VBZ", "MD")
_BOUNDARY_PUNCTUATION = frozenset('.!?:"“-')


def normalize_token(token: str) -> str:
    return token.lower().replace("’", "'")


def tag_tokens(tokens: Sequence[str]) -> list[str]:
    """Return the tag of each token of one sentence. Punctuation is PU, and code is SYM."""
    words = [normalize_token(token) for token in tokens]
    is_uppercase = (text := "".join(tokens)) == text.upper()
    tags = [
        _get_initial_tag(
            word, token[0].isupper(), is_uppercase or not i or words[i - 1] in _BOUNDARY_PUNCTUATION
        )
        for i, (token, word) in enumerate(zip(tokens, words, strict=True))
    ]
    disambiguator = _Disambiguator(words, tags)
    if tags and tokens[0][0].isupper() and disambiguator.starts_with_name():
        tags[0] = "NNP"
    for i in range(len(tags)):
        tags[i] = disambiguator.choose_tag(i)
    return tags


@lru_cache(maxsize=WORD_CACHE_SIZE)
def _get_initial_tag(word: str, is_capitalized: bool, is_initial: bool) -> str:
    if word.lstrip("$€£")[:1].isdigit():
        return "CD"
    if not is_word(word):
        return "PU" if len(word) == 1 else "SYM"
    if word in _TAG_OVERRIDES and (
        is_initial or not is_capitalized or word not in ("may", "will", "us")
    ):
        return _TAG_OVERRIDES[word]
    if word.endswith("n't"):
        host_tag = _get_initial_tag(word[:-3] or "do", False, is_initial).partition("+")[0]
        return "VBP+RB" if host_tag == "VB" else f"{host_tag}+RB"
    stem, _, clitic = word.rpartition("'")
    if stem and clitic in _CLITIC_TAGS and "'" not in stem:
        host_tag = _get_initial_tag(stem, is_capitalized, is_initial).partition("+")[0]
        return f"{host_tag}+{_CLITIC_TAGS[clitic]}"
    usual_tag = get_usual_tag(word)
    if is_capitalized and (
        usual_tag is None or (not is_initial and usual_tag.startswith(("NN", "JJ", "VB")))
    ):
        return "NNP"
    if usual_tag and usual_tag.rstrip("$").isalpha() and usual_tag != "LS":
        return usual_tag
    return next((tag for suffix, tag in _SUFFIX_TAGS.items() if word.endswith(suffix)), "NN")


@lru_cache(maxsize=WORD_CACHE_SIZE)
def _get_possible_tags(word: str, initial_tag: str) -> frozenset[str]:
    dictionary_tags = ["VB"] if word in _EXTRA_VERBS else [tag for tag, _ in list_readings(word)]
    return frozenset([initial_tag, *dictionary_tags])


class _Disambiguator:
    """Selects tags from left to right, so tags to the right are still the initial ones."""

    def __init__(self, words: list[str], tags: list[str]) -> None:
        self.words = [*words, "", "", ""]
        self.tags = tags

    def get_tag(self, i: int) -> str:
        return self.tags[i] if 0 <= i < len(self.tags) else "PU"

    def starts_with_name(self) -> bool:
        """Return whether the first word is a name, as in "Mark left" and "Will is here". A noun
        without a determiner may also be a name."""
        word, tag = self.words[0], self.tags[0]
        if tag not in ("NN", "VB", "MD") or word.endswith(("one", "body", "thing")):
            return False
        if tag == "NN" and (word in _TAG_OVERRIDES or self.words[1] == "and"):
            return word not in _TAG_OVERRIDES
        return self.get_tag(1).startswith(_FINITE_TAGS)

    def find_previous(self, i: int) -> int:
        """Return the index of the previous word that is not an adverb."""
        i -= 1
        while self.get_tag(i) == "RB" and self.words[i] not in ("there", "here"):
            i -= 1
        return i

    def get_auxiliary(self, i: int) -> str:
        """Return a word as an auxiliary: "is" for "isn't", "'re" for "you're"."""
        word = self.words[i]
        if word.endswith("n't"):
            return word[:-3]
        return word[word.index("'") :] if "+VB" in self.get_tag(i) and "'" in word else word

    def choose_tag(self, i: int) -> str:
        tag, word = self.tags[i], self.words[i]
        if word in _TAG_OVERRIDES or "+" in tag:
            return self.tag_function_word(i)
        if not tag.startswith(("NN", "VB", "JJ")) and word not in ("like", "back"):
            return tag
        if tag != "NNP" and (participle_tag := self.tag_participle(i)):
            return participle_tag
        possible_tags = _get_possible_tags(word, tag)
        if tag == "NNP" or possible_tags == {tag} != {"VB"}:
            return tag
        return next(
            (t for t in self.predict_tags(i) if t.replace("VBP", "VB") in possible_tags), tag
        )

    def tag_participle(self, i: int) -> str | None:
        """Return the tag of a participle, or None. Distinguishes "was baked by" from "is tired",
        and "is cooking" from "good cooking"."""
        word, j = self.words[i], self.find_previous(i)
        if word.endswith("ed") and self.words[i + 1] == "by" and self.get_auxiliary(j) in _BE:
            return "VBN"
        if word in _PARTICIPIAL_ADJECTIVES and self.get_tag(i + 1) not in _OBJECT_OR_NAME_TAGS:
            return "JJ"
        if self.tags[i] in ("NN", "JJ") and "VBG" in _get_possible_tags(word, self.tags[i]):
            after_verb = (
                self.get_tag(j)[:2] == "VB" and lemmatize_word(self.words[j], "VB") in _GERUND_VERBS
            )
            after_be = self.get_auxiliary(j) in _BE and self.tags[i] == "NN"
            if (after_verb or after_be) and self.get_tag(i + 1) not in ("NN", "NNS"):
                return "VBG"
        return None

    def tag_function_word(self, i: int) -> str:
        tag, word, next_tag = self.tags[i], self.words[i], self.get_tag(i + 1)
        if word == "her" and (self.words[i + 1] in _TAG_OVERRIDES or not self.starts_noun(i + 1)):
            return "PRP"
        if word == "there" and (self.get_auxiliary(i + 1) in _BE | _HAVE or next_tag == "MD"):
            return "EX"
        if word == "that" and i and next_tag.startswith(("PRP", "DT", "NNP", "NNS", "EX")):
            return "IN"
        if word == "that" and self.get_tag(i - 1).startswith("NN") and next_tag[:2] in ("VB", "MD"):
            return "WDT"
        if tag == "MD" and self.words[i - 1] in ("a", "the", "my", "his", "your", "trash"):
            return "NN"
        if word == "no" and self.words[i + 1] == "longer":
            return "RB"
        if word == "am" and self.get_tag(i - 1) == "CD":
            return "NN"
        if tag.startswith("NN") and word.endswith("'s") and self.is_possessive(i):
            return tag.replace("VBZ", "POS")
        return tag

    def starts_noun(self, i: int) -> bool:
        while self.get_tag(i).startswith(("JJ", "CD")):
            i += 1
        return self.get_tag(i).startswith(("NN", "VBZ", "VBP")) or self.get_tag(i) == "VB"

    def is_possessive(self, i: int) -> bool:
        if self.get_tag(i + 1) == "JJ" and self.get_tag(i - 1) == "PRP$":
            return True
        return self.starts_noun(i + 1) or self.get_tag(i + 1) == "PU"

    def predict_tags(self, i: int) -> tuple[str, ...]:
        """Return the tags that the context of word `i` predicts, most probable first."""
        j = self.find_previous(i)
        left, left_tag, verb = self.words[j], self.get_tag(j), self.get_auxiliary(j)
        tag, next_tag = self.tags[i], self.get_tag(i + 1)
        if (
            left_tag.endswith(("MD", "MD+RB"))
            or left in ("let's", "please")
            or self.is_had_better(j)
        ):
            return ("VB", "VBN") if next_tag != "VB" or tag[:2] != "NN" else ()
        if verb in _DO and (left_tag.endswith("+RB") or j < i - 1):
            return ("VB",)
        if left == "to":
            is_noun = self.words[i] in _NOUNS_AFTER_TO and next_tag not in _OBJECT_START_TAGS
            return () if is_noun or (tag == "JJ" and next_tag[:2] == "NN") else ("VB",)
        if verb in _BE or verb in _HAVE:
            return ("VBN", "VBG", "JJ", "NN", "NNS") if tag[:2] == "VB" else ()
        if left_tag in ("PU", "UH") and (j < 0 or left not in "()'") and self.is_imperative(i):
            return ("VB",)
        if left_tag in ("PRP$", "JJ") or left_tag.endswith("POS") or self.is_determiner(j):
            if next_tag[:2] == "NN" and tag in ("JJ", "VBN", "VBG", "VBD", "JJR", "JJS"):
                return ("JJ", "VBN") if tag == "VBD" else ()
            # An adjective that ends a phrase after "a" is its noun, as in "pay a fine".
            is_head = tag == "JJ" and left in ("a", "an") and self.ends_noun_phrase(i)
            return ("NN", "NNS") if tag[:2] == "VB" or tag == "RB" or is_head else ()
        if left_tag == "DT" and self.is_noun_after_demonstrative(i, j):
            return ("NN", "NNS")
        if left_tag == "IN" and tag in ("VB", "VBP", "VBZ"):
            return ("NN", "NNS")
        if left_tag.startswith(("PRP", "NN", "DT", "WP", "WDT")):
            return self.predict_tags_after_noun(i, j)
        if left_tag == "CC" and next_tag in (*_OBJECT_START_TAGS, "RP") and tag == "NN":
            return ("VB",)
        if left_tag[:2] == "VB" and tag in ("VB", "VBP", "VBZ") and self.words[i] not in _BE:
            return () if left in ("go", "come", "help") or j < i - 1 else ("NN", "NNS")
        return ()

    def ends_noun_phrase(self, i: int) -> bool:
        next_tag = self.get_tag(i + 1)
        if next_tag == "PU":
            return self.words[i + 1] in ("", ".", "!", "?", ";")
        return next_tag in ("IN", "MD") and self.words[i] not in ("few", "little")

    def is_had_better(self, j: int) -> bool:
        return self.words[j] == "better" and self.words[j - 1].endswith("'d")

    def is_determiner(self, j: int) -> bool:
        if self.words[j] in _PRONOMINAL_DETERMINERS:
            return self.get_tag(j - 1).startswith(("VB", "IN", "TO")) and self.tags[j] == "DT"
        return self.get_tag(j) == "DT"

    def is_noun_after_demonstrative(self, i: int, j: int) -> bool:
        """Return whether word `i` is a noun, as in "these gloves" but not "this works"."""
        if self.words[i] in _BE | _HAVE | _DO or self.tags[i] in ("VBD", "JJ"):
            return False
        if self.words[j] in ("these", "those") and self.words[i].endswith("s"):
            return True
        return self.words[j] != "that" and self.words[i + 1] in ("is", "are", "was", "were", "has")

    def is_only_verb(self, start: int, i: int) -> bool:
        """Return whether word `i` must be the verb, as in "The term ends next week"."""
        if start or self.tags[i] != "NNS" or self.words[0] in ("a", "an"):
            return False
        has_verb = any(tag.endswith(("VB", "VBP", "+RB", *_FINITE_TAGS)) for tag in self.tags)
        return self.tags[0] in ("DT", "PRP$") and not has_verb

    def is_imperative(self, i: int) -> bool:
        if self.words[i] in _DO or self.words[i] in _HAVE:
            return self.words[i + 1] not in _SUBJECT_PRONOUNS
        if self.words[i] in _IMPERATIVE_VERBS:
            return not self.get_tag(i + 1).startswith(_FINITE_TAGS)
        return self.tags[i] != "IN" and self.get_tag(i + 1) in (*_OBJECT_START_TAGS, "RP")

    def predict_tags_after_noun(self, i: int, j: int) -> tuple[str, ...]:
        """Return the predicted tags of word `i` after the noun phrase that ends at `j`."""
        start = j
        modifiers = () if self.tags[j] == "PRP" else (*_NOMINAL_TAGS, "DT", "PRP$")
        while self.get_tag(start - 1).startswith(modifiers):
            start -= 1
        tag, left, preceding_word = self.tags[i], self.words[j], self.get_auxiliary(start - 1)
        is_pronoun = self.tags[j][:2] != "NN"
        takes_object = self.get_tag(i + 1) in (*_OBJECT_START_TAGS, "TO", "NNP") and tag != "IN"
        may_be_verb = is_pronoun or takes_object or tag[:2] == "VB"
        is_inverted = not self.get_tag(self.find_previous(start - 1)).startswith(
            ("PRP", "NNP", "TO", "MD")
        )
        if is_inverted and (preceding_word in _DO or self.get_tag(start - 1).startswith("MD")):
            return ("VB",) if may_be_verb or self.tags[j] == "NNP" else ()
        if preceding_word in _BARE_INFINITIVE_VERBS and tag != "JJ" and may_be_verb:
            return ("VB",)
        if (
            is_inverted
            and (preceding_word in _BE or preceding_word in _HAVE)
            and self.tags[j] in ("PRP", "NNP")
        ):
            return ("VBN",) if tag[:2] == "VB" else ()
        is_object = self.get_tag(start - 1).startswith(("VB", "IN", "TO", "RP"))
        is_object = is_object and preceding_word not in _CLAUSE_INTRODUCERS
        if left in _SUBJECT_PRONOUNS and (left != "you" or not is_object or tag[:2] == "VB"):
            return ("VBD", "VBP") if tag in ("VBD", "VBN") else ("VBP", "VBD")
        if left in ("he", "she", "who") or (
            not is_object and (is_pronoun or self.tags[j] == "NNP")
        ):
            is_initial = not start or self.get_tag(start - 1) == "WRB"
            return ("VBZ", "VBD") if left in _SINGULAR_SUBJECTS or may_be_verb or is_initial else ()
        if is_object:
            is_compound = self.tags[j] == "NN" and tag in ("VB", "VBP") and not takes_object
            return ("NN",) if is_compound else ()
        if may_be_verb or (self.words[-4] == "." and self.is_only_verb(start, i)):
            return ("VBD", "VBP") if self.tags[j] == "NNS" else ("VBZ", "VBD", "NN")
        return ()
