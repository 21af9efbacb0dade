"""Entities survive random reorderings and substitutions, in every format and tagging scheme."""

import json
import random
import re

import pytest
import yaml

WORDS = {"en": ["go", "to", "it's", "café", "#", ",", "O", "😀"], "zh": list("我想去了，")}
NAMES = {"en": ["Ann", "La Paz", "St. Kitts Bay", "R2-D2"], "zh": ["北京", "李", "上海市", "5G网"]}
NEW_WORDS = {"en": " and then ", "zh": "然后"}


def generate_case(seed, lang):
    """Return (tokens, type) segments, and a substitution that reorders them and adds words."""
    generator = random.Random(seed)
    split = str.split if lang == "en" else list
    names = generator.sample(NAMES[lang], 3)
    first, second, third = ((split(name), generator.choice(["LOC", "PER"])) for name in names)

    def generate_words(minimum):
        return generator.choices(WORDS[lang], k=generator.randint(minimum, 3)), None

    # The second and the third entity may be adjacent.
    segments = [(split(NEW_WORDS[lang]), None), first, generate_words(1), second]
    segments += [generate_words(0), third, generate_words(0)]
    pattern = f"^(.*{re.escape(names[0])}) ?(.*)$"
    return segments, pattern, rf"\2{NEW_WORDS[lang]}\1"


def encode_tags(segments, scheme):
    tags = []
    for tokens, entity_type in segments:
        prefixes = ["B"] + ["I"] * (len(tokens) - 1)
        if scheme == "IOB1" and not (tags and tags[-1][2:] == entity_type):
            prefixes[0] = "I"
        elif scheme == "BIOES":
            prefixes[-1] = "S" if len(tokens) == 1 else "E"
        tags += [f"{p}-{entity_type}" for p in prefixes] if entity_type else ["O"] * len(tokens)
    return tags


def decode_entities(tokens, tags):
    entities = []
    for token, tag, previous_tag in zip(tokens, tags, ["O", *tags], strict=False):
        if tag != "O":
            if tag[0] in "BS" or tag[2:] != previous_tag[2:]:
                entities.append(([], tag[2:]))
            entities[-1][0].append(token)
    return sorted(entities)


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("scheme", ["IOB1", "IOB2", "BIOES"])
def test_tags_round_trip(substitute, lang, scheme):
    for seed in range(40):
        segments, *substitution = generate_case(seed, lang)
        tokens = [token for segment_tokens, _ in segments for token in segment_tokens]
        tags = encode_tags(segments, scheme)
        content = json.dumps({"tokens": tokens, "ner_tags": tags})
        row = json.loads(substitute("in.jsonl", content, *substitution, lang=lang))
        new_tokens, new_tags = row["tokens"], row["ner_tags"]
        assert decode_entities(new_tokens, new_tags) == sorted(s for s in segments if s[1])
        assert sorted("".join(new_tokens)) == sorted("".join(tokens + NEW_WORDS[lang].split()))
        content = "\n".join(map("\t".join, zip(tokens, tags, strict=True)))
        lines = substitute("in.conll", content, *substitution, lang=lang).strip().split("\n")
        assert lines == list(map("\t".join, zip(new_tokens, new_tags, strict=True)))


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_spans_round_trip(substitute, lang):
    separator = " " if lang == "en" else ""
    for seed in range(40):
        segments, *substitution = generate_case(seed, lang)
        parts = [(separator.join(tokens), label) for tokens, label in segments if tokens]
        text = separator.join(part for part, _ in parts)
        entities = [(part, label) for part, label in parts if label]
        triples = [[text.index(e), text.index(e) + len(e), label] for e, label in entities]
        content = json.dumps({"text": text, "label": triples})
        row = json.loads(substitute("in.jsonl", content, *substitution, lang=lang))
        assert [(row["text"][start:end], label) for start, end, label in row["label"]] == entities

        markup = separator.join(f"[{part}]({label})" if label else part for part, label in parts)
        content = f"nlu:\n- intent: a\n  examples: |\n    - {markup}\n"
        [block] = yaml.safe_load(substitute("in.yml", content, *substitution, lang=lang))["nlu"]
        annotation = re.compile(r"\[(.+?)\]\((\w+)\)")
        assert sorted(annotation.findall(block["examples"])) == sorted(entities)
        assert annotation.sub(r"\1", block["examples"]) == f"- {row['text']}\n"
