"""The `Language` interface. Its defaults serve a language that has only data files, or none."""

import re
import sys
import tomllib
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from phrasewalk.lang.grammar import Grammar
    from phrasewalk.lang.phrases import AnalyzedPhrase

_DATA_DIRECTORY = Path(__file__).with_name("data")
_THOUSANDS_SEPARATOR = re.compile(r"[,.](?=\d{3}\b)")
_NUMERAL = re.compile(r"\d+(?:\.\d+|st|nd|rd|th)?")


class Morphology(NamedTuple):
    """The fields of `AnalyzedPhrase` that depend on a language's morphology."""

    stems: tuple[str, ...]
    base: str
    head: int = 0
    tag: str | None = None


class Language:
    """Script, function words, negations and morphology. data/defaults.toml explains the settings.

    Words are in normal form, a key is the normal form of a phrase, and a tag is a Penn Treebank
    tag. Without a tagger every tag is None, and inflection changes nothing.
    """

    # The name of the fitted model that ranks this language's paraphrases.
    ranker = "other"
    # Whether WordNet and the vectors describe this language. Others use their translations.
    has_lexicon = False
    # The most masks that the encoder needs to predict a typical word.
    max_mask_count = 1
    # The word pieces that the encoder reads on each side of a phrase, and the most candidates that
    # it reads. Both follow from the encoder's cost for each piece.
    encoder_window_size = 14
    max_probe_count = 12
    # The word classes that count as content. None stands for a word of no class.
    content_classes: tuple[str | None, ...] = (None,)

    def __init__(self, code: str) -> None:
        self.code = code
        settings = _read_toml(_DATA_DIRECTORY / "defaults.toml")
        if (path := self.data_directory / "language.toml").is_file():
            settings |= _read_toml(path)
        self._settings = settings
        self.is_unspaced: bool = settings["is_unspaced"]
        self.uses_han: bool = settings["uses_han"]
        self.has_elision: bool = settings["has_elision"]
        self.capitalizes_nouns: bool = settings["capitalizes_nouns"]
        # A key of an unspaced language has no spaces, so it does not depend on the segmentation.
        self.word_separator = "" if self.is_unspaced else " "
        self.fold_case = _fold_dotless_i if settings["has_dotless_i"] else str.casefold
        self.word_classes: dict[str, str] = {
            word: name for name, words in settings["word_classes"].items() for word in words
        }
        self.negative_prefixes: tuple[str, ...] = tuple(settings["negative_prefixes"])
        self.antonym_prefixes: list[list[str]] = settings["antonym_prefixes"]
        self.antonym_suffixes: list[list[str]] = settings["antonym_suffixes"]
        self.antonyms: set[frozenset[str]] = set(map(frozenset, settings["antonyms"]))
        self.set_phrases: frozenset[str] = frozenset(settings["set_phrases"])
        self.lexical_resources: list[str] = settings["lexical_resources"]
        self.encoder: dict[str, Any] = settings["encoder"]
        self._negations: set[str] = {
            *settings["negations"],
            *settings["word_classes"].get("negation", ()),
        }.difference(settings["partial_negations"])
        self._invariants: dict[str, str] = {
            word: group.split()[0] for group in settings["persons"] for word in group.split()
        } | dict(settings["numbers"])

    # Data files.

    @property
    def data_directory(self) -> Path:
        """Return data/CODE, or for a subclass the data directory beside its module."""
        if type(self) is Language:
            return _DATA_DIRECTORY / self.code
        return Path(str(sys.modules[self.__module__].__file__)).with_name("data")

    def read_word_lists(self, name: str) -> dict[str, Any]:
        """Return the tables of NAME.toml in the data directory, or none if it does not exist."""
        path = self.data_directory / f"{name}.toml"
        return _read_toml(path) if path.is_file() else {}

    # Script.

    def normalize_script(self, text: str) -> str:
        """Convert a text to the script in which the graph stores this language."""
        return text

    def choose_script(self, *texts: str, prefers_traditional: bool) -> Callable[[str], str] | None:
        """Return the converter to the script of the first text that shows one, or None if the
        language has a single script. `prefers_traditional` decides where no text does."""
        return None

    @cached_property
    def segment(self) -> Callable[[str, bool], list[str]]:
        """Split a run of unspaced text into words. The second argument is whether to guess the
        words that the dictionary lacks, which only jieba can do."""
        if self._settings["segmenter"] == "jieba":
            import rjieba

            cut: Callable[[str, bool], list[str]] = rjieba.cut
            return cut

        from icu4py.breakers import WordBreaker

        return lambda run, _: list(WordBreaker(run, self.code))

    def attach_clitics(self, text: str) -> str:
        """Undo a tokenizer's splitting of clitics, as in "do n't"."""
        return text

    def expand_contractions(self, words: Iterable[str]) -> tuple[str, ...]:
        return tuple(words)

    # Function words and negations.

    def is_negation(self, word: str) -> bool:
        return word in self._negations or word.endswith("n't")

    def find_invariants(self, word: str) -> tuple[str, ...]:
        """Return a symbol for each number or grammatical person in a word. A paraphrase must
        have the same symbols."""
        known = self._invariants
        if word in known:
            return (known[word],)
        numerals = _NUMERAL.findall(_THOUSANDS_SEPARATOR.sub("", word))
        return (*numerals, *(known[part] for part in re.split("[-']", word) if part in known))

    def is_name(self, word: str) -> bool:
        """Return whether a word that is written with a capital letter is a name."""
        return not self.capitalizes_nouns

    def agree_article(self, before: str, following: str) -> str:
        """Return `before` with its last word, if that is an article, agreeing with `following`."""
        return before

    # Tagging and morphology.

    @cached_property
    def grammar(self) -> Grammar:
        """Return the tagger and spelling rules that patterns use."""
        from phrasewalk.lang.grammar import PUNCTUATION, Grammar, split_untagged

        return Grammar(self.code, partial(split_untagged, lang=self.code), frozenset({PUNCTUATION}))

    def tag_head(
        self, tokens: tuple[str, ...], indexes: Sequence[int]
    ) -> tuple[str | None, int | None]:
        """Return the tag and the position of the head of the phrase at `indexes` in a sentence."""
        return None, None

    def analyze_words(
        self, words: tuple[str, ...], tag: str | None, head: int | None
    ) -> Morphology:
        """Return a phrase's morphology. `tag` and `head` come from its sentence, if known."""
        stems = tuple(map(self._stem, words))
        return Morphology(stems, self.word_separator.join(stems))

    @cached_property
    def _stem(self) -> Callable[[str], str]:
        import Stemmer

        try:
            stemmer, lock = Stemmer.Stemmer(self._settings["stemmer"] or self.code), Lock()
        except KeyError:
            return str

        def stem_word(word: str) -> str:
            with lock:
                return str(stemmer.stemWord(word))

        return stem_word

    def lemmatize(self, key: str, tag: str | None = None) -> str:
        """Return the key of a phrase's base form."""
        return key

    def get_lemma_text(self, phrase: AnalyzedPhrase) -> str:
        """Return a phrase's base form as it is written."""
        return phrase.text

    def inflect(self, key: str, tag: str) -> str | None:
        """Return a phrase in the form of `tag`, or None if it has no such form."""
        return key

    def inflect_like(self, text: str, model: AnalyzedPhrase) -> str | None:
        """Return a phrase in the form that `model` has, or None if it has no such form."""
        return text

    def inflect_for_sentence(
        self, candidate: AnalyzedPhrase, query: AnalyzedPhrase, *, is_located: bool
    ) -> AnalyzedPhrase | None:
        """Return `candidate` in the form that replaces `query` in its sentence, or None.
        `is_located` is false if the sentence does not contain the query."""
        return candidate

    def list_form_keys(self, phrase: AnalyzedPhrase) -> list[str]:
        """Return keys that may be other inflections of a phrase.

        A stemmer cannot inflect, so the default tries the shorter words with the same stem.
        """
        from phrasewalk.lang.phrases import analyze_phrase

        keys = (phrase.key[:-cut] for cut in range(1, min(len(phrase.words[-1]) - 2, 4)))
        return [key for key in keys if analyze_phrase(key, self.code).base == phrase.base]

    def get_unusual_part(self, phrase: AnalyzedPhrase) -> str | None:
        """Return the part of speech that a sentence gave a word, unless that is its usual one."""
        return None

    def get_usual_part(self, word: str) -> str | None:
        return None

    def is_form_of(self, phrase: AnalyzedPhrase, other: AnalyzedPhrase) -> bool:
        return phrase.key == other.key or phrase.base == other.base

    def normalize_capitals(self, phrase: AnalyzedPhrase) -> AnalyzedPhrase:
        """Return a stored phrase without the capitals that only titles give it."""
        return phrase

    def choose_form(
        self, query: AnalyzedPhrase, forms: Sequence[tuple[AnalyzedPhrase, float]]
    ) -> AnalyzedPhrase:
        """Return the form of a lemma that matches the query's. `forms` are the stored ones with
        their probabilities, in descending order."""
        return forms[0][0]

    # Comparison of a query with a candidate.

    def is_variant(self, query: AnalyzedPhrase, candidate: AnalyzedPhrase) -> bool:
        """Return whether a candidate is the query respelled, inflected, truncated or extended."""
        if query.letters == candidate.letters:
            return True
        if query.spaced in candidate.spaced or candidate.spaced in query.spaced:
            return True
        if query.core == candidate.core:
            shorter, longer = sorted((query.stems, candidate.stems), key=len)
            remaining = iter(longer)
            if all(stem in remaining for stem in shorter):
                return True
        # An ASCII candidate for a query in another script is untranslated text.
        return candidate.key.isascii() and not any(map(str.isascii, query.letters))

    def is_short_and_long_form(self, phrase: AnalyzedPhrase, other: AnalyzedPhrase) -> bool:
        """Return whether two words may be synonyms although one contains the other."""
        return False

    def has_padded_end(self, query: AnalyzedPhrase, candidate: AnalyzedPhrase) -> bool:
        """Return whether a rule of this language assigns the candidate's last word to the
        surrounding sentence."""
        return False

    def is_fragment(self, query: AnalyzedPhrase, candidate: AnalyzedPhrase) -> bool:
        """Return whether a candidate begins or ends inside a neighboring word."""
        return False

    def starts_with_main_verb(self, phrase: AnalyzedPhrase) -> bool:
        """Return whether a leading auxiliary is the main verb, as in "have a look"."""
        return False

    def fits_part_of_speech(
        self, text: str, word: str, tag: str, left_tag: str, right: str
    ) -> bool:
        """Return whether a user's paraphrase `text` is meant for this use of `word`, which follows
        a word with `left_tag` and precedes the word `right`."""
        return True

    def is_clause_fragment(self, phrase: AnalyzedPhrase) -> bool:
        """Return whether a phrase is not a constituent, as "she gave" and "top of the" are not."""
        return False

    def get_morphemes(self, phrase: AnalyzedPhrase) -> Collection[str]:
        """Return the units whose exchange can reverse a phrase's meaning."""
        return phrase.words


def _read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


def _fold_dotless_i(text: str) -> str:
    return text.replace("İ", "i").replace("I", "ı").casefold()
