"""Select the runs of tokens that are words."""

from collections import Counter
from collections.abc import Mapping, Sequence

from phrasewalk.lang import Language
from phrasewalk.lang.tokenizer import is_unspaced_run
from phrasewalk.lang.vocabulary import Vocabulary
from phrasewalk_loaders.vocabulary.evidence import Tokens, TranslationCounts

MAX_VOCABULARY_SIZE = 50_000
# The fraction of a run's occurrences that must align, as a whole, to single foreign words.
MIN_AGREEMENT = 0.3
# A token is bound if this fraction of its occurrences is in one bigram.
MIN_BOUND_FRACTION = 0.65
# Or else the bigram needs these fractions of its rarer and of its more frequent token.
MIN_MUTUAL_FRACTIONS = 0.5, 0.1
# After a function word, as in 会话, the character must almost never occur elsewhere.
MIN_FRACTION_AFTER_FUNCTION_WORD = 0.9
MIN_COHESIVE_COUNT = 5
# A bigram's count over its expected count. A small, repetitive corpus cannot reach this.
MIN_LIFT = 100
# From this count on, a lower lift suffices.
MIN_FREQUENT_PAIR_COUNT = 20
MIN_FREQUENT_PAIR_LIFT = 50
# How many times more frequent a word must be than the token that takes one of its characters.
MIN_OVERLAP_RATIO = 3


def find_unknown_tokens(run_counts: Counter[Tokens], language: Language) -> dict[str, Tokens]:
    """Return the stored tokens that the segmenter's dictionary would split, with their parts.

    They come from text that was loaded already segmented, or from the segmenter's guesses.
    """
    return {
        run[0]: parts
        for run in run_counts
        if len(run) == 1 and len(parts := tuple(language.segment(run[0], False))) > 1
    }


class WordSelector:
    """Applies the criteria for a word. `run_counts` is from `count_short_runs`, and
    `split_counts` from `count_split_words`."""

    def __init__(
        self, language: Language, run_counts: Counter[Tokens], split_counts: Counter[str]
    ) -> None:
        self._run_counts, self._split_counts = run_counts, split_counts
        self._token_count = sum(count for run, count in run_counts.items() if len(run) == 1)
        self._function_words = language.word_classes
        word_lists = language.read_word_lists("vocabulary")
        self._non_initial_words = set(word_lists.get("non_initial_words", ()))
        self._non_final_words = set(word_lists.get("non_final_words", ()))

    def build_vocabulary(
        self,
        translations: Mapping[Tokens, Sequence[TranslationCounts]],
        unknown_tokens: Mapping[str, Tokens],
    ) -> Vocabulary:
        """Return the words by descending strength of their criterion, and then by count."""
        word_counts_by_criterion = (
            {
                "".join(run): self._split_counts["".join(run)]
                for run, counts in translations.items()
                if self._is_translated_whole(run, counts)
            },
            {
                "".join(run): n
                for run, n in self._run_counts.items()
                if self._is_cohesive(run) or self._splits_frequent_word(run)
            },
            {
                word: self._run_counts[word,]
                for word, parts in unknown_tokens.items()
                if self._is_stored_whole(word, parts)
            },
        )
        words = dict.fromkeys(
            word
            for word_counts in word_counts_by_criterion
            for _, word in sorted((-count, word) for word, count in word_counts.items())
            if is_unspaced_run(word)
        )
        return Vocabulary(list(words)[:MAX_VOCABULARY_SIZE])

    def _is_translated_whole(self, run: Tokens, translations: Sequence[TranslationCounts]) -> bool:
        """Return whether foreign words align to `run` more often than to any of its parts."""
        character_count = sum(len(token) == 1 for token in run)
        # A compound of dictionary words is a phrase, even if a language spells it as one word.
        if character_count == 0 or 2 < len(run) != character_count:
            return False
        if self._has_separate_edge(run):
            return False
        # A function word may end a word whose other character does not occur alone, as in 跳过.
        if self._has_function_edge(run) and not self._has_bound_token(run):
            return False
        # An entry wins a tie, since an incomplete alignment of its own row also counts a part.
        agreeing = [
            each
            for each in translations
            if each.run_count > each.part_count
            or (each.is_entry and each.run_count == each.part_count)
        ]
        min_count = 2 if character_count == len(run) else 3
        if not any(each.run_count >= min_count or each.is_entry for each in agreeing):
            return False
        aligned_count = sum(each.run_count for each in agreeing)
        return aligned_count >= MIN_AGREEMENT * self._split_counts["".join(run)]

    def _is_cohesive(self, run: Tokens) -> bool:
        """Return whether a token and the character after it occur mostly together."""
        count = self._run_counts[run]
        if len(run) != 2 or len(run[1]) != 1 or count < MIN_COHESIVE_COUNT * len(run[0]):
            return False
        if self._has_separate_edge(run) or run[1] in self._function_words:
            return False
        low, high = sorted(self._run_counts[token,] for token in run)
        is_frequent = count >= MIN_FREQUENT_PAIR_COUNT
        min_lift = MIN_FREQUENT_PAIR_LIFT if is_frequent else MIN_LIFT
        if count * self._token_count < min_lift * low * high:
            return False
        if run[0] in self._function_words:
            return is_frequent and count >= MIN_FRACTION_AFTER_FUNCTION_WORD * low
        return self._has_bound_token(run) or (
            count >= MIN_MUTUAL_FRACTIONS[0] * low and count >= MIN_MUTUAL_FRACTIONS[1] * high
        )

    def _splits_frequent_word(self, run: Tokens) -> bool:
        """Return whether the dictionary split a word of this corpus, as 主线 程 splits 线程."""
        count = self._run_counts[run]
        if count < 2 or sorted(map(len, run)) != [1, 2]:
            return False
        token_count = self._run_counts[max(run, key=len),]
        return (
            2 * count >= token_count
            and self._run_counts[run[0][-1] + run[1][0],] >= MIN_OVERLAP_RATIO * token_count
            and not (self._has_separate_edge(run) or self._has_function_edge(run))
        )

    def _is_stored_whole(self, word: str, parts: Tokens) -> bool:
        """Return whether `word` is usually one token, and is not a word with a function word."""
        return self._run_counts[word,] > self._split_counts[word] and not (
            self._has_separate_edge(parts) or self._has_function_edge(parts)
        )

    def _has_bound_token(self, run: Tokens) -> bool:
        count = self._run_counts[run]
        return count >= MIN_COHESIVE_COUNT and any(
            count >= MIN_BOUND_FRACTION * self._run_counts[token,]
            for token in run
            if token not in self._function_words
        )

    def _has_separate_edge(self, run: Tokens) -> bool:
        return run[0] in self._non_initial_words or run[-1] in self._non_final_words

    def _has_function_edge(self, run: Tokens) -> bool:
        # The dictionary may have joined a final particle to the character before it.
        is_particle = self._function_words.get(run[-1][-1]) == "particle"
        return is_particle or run[0] in self._function_words or run[-1] in self._function_words
