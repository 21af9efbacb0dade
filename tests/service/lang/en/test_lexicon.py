import numpy as np

from phrasewalk.lang.en.lexicon import relations
from phrasewalk.lang.tokenizer import compute_phrase_id
from phrasewalk.models import load_models

# Three made-up synsets in WordNet's format: {warm, toasty}, its antonym {chilly}, and {room}.
WORDNET_FILES = {
    "data.adj": "  1 A license line\n"
    "00000001 00 a 02 warm 0 toasty(p) 0 001 ! 00000002 a 0101 | like a heated room\n"
    "00000002 00 a 01 chilly 0 001 ! 00000001 a 0101 | not so\n",
    "data.noun": "00000001 06 n 01 room 0 000 | a part of a house\n",
    "data.verb": "",
    "data.adv": "",
    "index.sense": "chilly%3:00:00:: 00000002 1 0\nroom%1:06:00:: 00000001 1 3\n"
    "toasty%3:00:00:: 00000001 1 0\nwarm%3:00:00:: 00000001 1 2\n",
}


def compute_features(wordnet, word, *others):
    entries = wordnet.find_entries(np.array([compute_phrase_id(w, "en") for w in (word, *others)]))[
        :, None
    ]
    meaning = wordnet.compute_senses(entries[0], np.ones(1))
    table = relations.compare_meanings(
        wordnet.tables, meaning, entries[1:], np.ones((len(others), 1))
    )
    return dict(zip(relations.FEATURE_NAMES, table.T.tolist(), strict=True))


def test_wordnet_is_read_from_a_directory(tmp_path, monkeypatch):
    for name, text in WORDNET_FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PHRASEWALK_WORDNET", str(tmp_path))
    features = compute_features(load_models("de").wordnet, "warm", "toasty", "chilly", "rooms")
    assert features["wordnet_same_joint"] == [1, 0, 0]
    assert features["wordnet_antonym_reach"] == [0, 1, 0]
    assert features["wordnet_in_definition"] == [0, 0, 1]


def test_downloaded_resources_rank_synonyms_first():
    lexicon = load_models("de")
    assert lexicon.name == "wordnet+vectors"
    features = compute_features(lexicon.wordnet, "sofa", "couch", "furniture", "justice")
    assert features["sense_cosine"] == sorted(features["sense_cosine"], reverse=True)
    [sofa] = lexicon.vectors.embed_phrases(["sofa"])
    assert "couch" in [text for _, text in lexicon.vectors.find_nearest(sofa, 3)]
