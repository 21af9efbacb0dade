"""The language-specific rules that matching and learning patterns depend on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from phrasewalk.lang.tokenizer import find_token_spans, fold_case, normalize_text

PUNCTUATION = "PU"
NO_OFFSET = -1
# Inline code or emphasis in reStructuredText or Markdown. A tagger reads each match as one noun.
INLINE_MARKUP = (
    r"``[^`\n]{1,200}``|(?::[a-z]{1,20}){1,2}:`[^`\n]{1,200}`|(?<!\*)\*[A-Za-z_]\w*\*(?!\*)"
)


class Token(NamedTuple):
    """A tagged word. Patterns match `word`, the normal form, and output `text`.

    `start` and `end` are offsets in the input. Both are NO_OFFSET for a generated token.
    """

    text: str
    word: str
    tag: str
    lemma: str
    start: int = NO_OFFSET
    end: int = NO_OFFSET


# Takes the tokens to change and those of the variable in parentheses. None rejects the rewrite.
type Form = Callable[[Sequence[Token], Sequence[Token]], Sequence[Token] | None]


@dataclass(frozen=True, eq=False)
class LearningRules:
    """Which pairs of paraphrases yield a pattern, and which of their words become variables."""

    # Words with these tags become variables, unless they are in `structural_words`.
    noun_tags: frozenset[str] = frozenset()
    other_variable_tags: frozenset[str] = frozenset()
    structural_words: frozenset[str] = frozenset()
    # Expressions in the pattern notation, by name. A run of words becomes a span variable of the
    # first type that matches it.
    span_types: Mapping[str, str] = field(default_factory=dict)
    # Words with these tags are pooled: a pattern lists all those seen in the same position.
    open_class_tags: frozenset[str] = frozenset()
    # The tags that can start a predicate, and those of words that a paraphrase may omit.
    predicate_tags: frozenset[str] = frozenset()
    optional_tags: frozenset[str] = frozenset()
    interrogatives: frozenset[str] = frozenset()
    interrogative_determiners: frozenset[str] = frozenset()
    question_particles: frozenset[str] = frozenset()
    # Words that open or close a clause without affecting its structure.
    opening_words: frozenset[str] = frozenset()
    final_particles: frozenset[str] = frozenset()
    # Words that a reordering may add or remove.
    linking_words: frozenset[str] = frozenset()
    # A marked-up pair in one of these pattern groups also yields the inverse pattern.
    reversible_groups: frozenset[str] = frozenset()
    # Whether a learned pattern must generate a token's original text instead of its normal form.
    is_case_sensitive: Callable[[Token], bool] = lambda token: False

    def can_be_variable(self, token: Token) -> bool:
        has_variable_tag = token.tag in self.noun_tags or token.tag in self.other_variable_tags
        return has_variable_tag and token.word not in self.structural_words

    def get_output_text(self, token: Token) -> str:
        """Return the text to generate: a name keeps its case, and punctuation its width."""
        is_verbatim = token.tag == PUNCTUATION or self.is_case_sensitive(token)
        return token.text if is_verbatim else token.word

    def is_question(self, tokens: Sequence[Token]) -> bool:
        return any(token.word in self.interrogatives for token in tokens) or any(
            token.word == "?" or token.word in self.question_particles for token in tokens[-2:]
        )

    def classify_pair(
        self, source: Sequence[Token], target: Sequence[Token], *, has_same_mood: bool
    ) -> str | None:
        """Return the pattern group that rewrites `source` to `target`, or None if there is none.

        Sentences that share a translation often differ in gender, number or tense. Such a pair
        belongs to no group, so it never yields a pattern.
        """
        source_words, target_words = (
            [word for word in list_words(tokens) if word not in self.linking_words]
            for tokens in (source, target)
        )
        is_reordered = source_words != target_words and sorted(source_words) == sorted(target_words)
        return "reorder" if has_same_mood and is_reordered else None

    def classify_marked_pair(self, source: Sequence[Token], target: Sequence[Token]) -> str:
        """Return the pattern group of a marked-up pair, whose words may differ."""
        return "other"


def parse_learning_settings(table: Mapping[str, Any]) -> dict[str, Any]:
    """Convert the `rules` table of a language's learning.toml to `LearningRules` arguments."""
    return {key: frozenset(v) if isinstance(v, list) else v for key, v in table.items()}


@dataclass(frozen=True, eq=False)
class Grammar:
    """A language's tagger, and its rules for generating text and learning patterns."""

    lang: str
    tag: Callable[[str], list[Token]]
    tags: frozenset[str]
    forms: Mapping[str, Form] = field(default_factory=dict)
    # Whether the first word of a sentence keeps its capital letter when it moves.
    is_always_capitalized: Callable[[Token], bool] = lambda token: True
    # Whether a token attaches to the previous one without a space, as 's does.
    is_clitic: Callable[[Token], bool] = lambda token: False
    # Corrects a pattern's output, as for "a" and "an", or rejects it by returning None.
    repair_output: Callable[[tuple[Token, ...]], tuple[Token, ...] | None] = tuple
    # Takes the input sentence, and returns a function that converts new text to its script.
    get_script_converter: Callable[[str], Callable[[str], str]] = lambda sentence: str
    learning: LearningRules = field(default_factory=LearningRules)


def list_words(tokens: Sequence[Token]) -> list[str]:
    """Return the normal forms of `tokens`, without punctuation."""
    return [token.word for token in tokens if token.tag != PUNCTUATION]


def split_untagged(sentence: str, lang: str) -> list[Token]:
    """Tokenize `sentence` in a language without a tagger. Only punctuation gets a tag."""
    tokens = []
    for start, end in find_token_spans(sentence, lang):
        text = sentence[start:end]
        word = fold_case(normalize_text(text, lang), lang)
        tag = PUNCTUATION if len(text) == 1 and not text.isalnum() else ""
        tokens.append(Token(text, word, tag, word, start, end))
    return tokens
