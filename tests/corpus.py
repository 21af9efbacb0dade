"""A small parallel corpus, generated from sentence templates and words that have synonyms."""

import random

LANGS = "en", "de", "fr", "zh"

# Each entry gives its variants in English, German, French and Chinese.
PEOPLE = [
    "the doctor|the physician; der Arzt|der Doktor; le médecin|le docteur; 医生|大夫",
    "the student|the pupil; der Schüler; l'élève|l'étudiant; 学生",
    "the child|the kid; das Kind; l'enfant; 孩子|小孩",
    "the lawyer|the attorney; der Anwalt; l'avocat; 律师",
    "the teacher; der Lehrer; le professeur; 老师|教师",
    "Anna; Anna; Anna; 安娜",
]
ACTIONS = [
    "buy|purchase; kaufen|erwerben; acheter; 买|购买",
    "sell; verkaufen; vendre; 卖|出售",
    "give up|abandon; aufgeben; abandonner; 放弃",
    "repair|fix; reparieren; réparer; 修理",
    "choose|select|pick; wählen|aussuchen; choisir; 选择|挑选",
    "look for|seek; suchen; chercher; 寻找",
    "check|examine; prüfen; vérifier|examiner; 检查",
]
THINGS = [
    "the car|the automobile; das Auto; la voiture|l'auto; 汽车|车子",
    "the sofa|the couch; das Sofa; le canapé; 沙发",
    "the house; das Haus; la maison; 房子|房屋",
    "the shop|the store; das Geschäft; le magasin|la boutique; 商店",
    "the gift|the present; das Geschenk; le cadeau; 礼物|礼品",
    "the bicycle|the bike; das Fahrrad; le vélo; 自行车|单车",
    "the lamp; das Licht; la lampe; 台灯",
]
QUALITIES = [
    "big|large; groß; grande; 大",
    "small|little; klein; petite; 小",
    "beautiful|pretty; schön|hübsch; belle|jolie; 漂亮|美丽",
    "cheap|inexpensive; billig; abordable; 便宜",
    "expensive|costly; teuer; chère; 贵|昂贵",
]
TIMES = [
    "today; heute; aujourd'hui; 今天",
    "tomorrow; morgen; demain; 明天",
    "quickly|fast; schnell|rasch; vite|rapidement; 快速|迅速",
    "in London; in London; à Londres; 在伦敦",
]
TEMPLATES = [
    "{p} will {a} {t} {w}.; {p} wird {t} {w} {a}.; {p} va {a} {t} {w}.; {p}会{w}{a}{t}。",
    "I want to {a} {t}.; ich will {t} {a}.; je veux {a} {t}.; 我想{a}{t}。",
    "can {p} {a} {t}?; kann {p} {t} {a}?; {p} peut {a} {t} ?; {p}能{a}{t}吗？",
    "{t} is very {q}.; {t} ist sehr {q}.; {t} est très {q}.; {t}很{q}。",
    "{t} is not {q}.; {t} ist nicht {q}.; {t} n'est pas {q}.; {t}不{q}。",
    "we must {a} {t} {w}.; wir müssen {t} {w} {a}.; nous devons {a} {t} {w}.; 我们必须{w}{a}{t}。",
]


def generate_sentences(sentence_count, seed=0):
    """Return `sentence_count` sentences, each as a dict from language to text."""
    rng = random.Random(seed)
    slots = {"p": PEOPLE, "a": ACTIONS, "t": THINGS, "q": QUALITIES, "w": TIMES}
    rows = []
    for _ in range(sentence_count):
        template = rng.choice(TEMPLATES).split("; ")
        entries = {slot: rng.choice(choices).split("; ") for slot, choices in slots.items()}
        texts = [
            template[i].format(
                **{slot: rng.choice(entry[i].split("|")) for slot, entry in entries.items()}
            )
            for i in range(len(LANGS))
        ]
        rows.append(
            {lang: text[0].upper() + text[1:] for lang, text in zip(LANGS, texts, strict=True)}
        )
    return rows


def write_corpus(directory, sentence_count, langs=LANGS[1:], seed=0):
    """Write en-XX.tsv for each language, and return the paths."""
    directory.mkdir(parents=True, exist_ok=True)
    rows = generate_sentences(sentence_count, seed)
    for lang in langs:
        lines = "".join(f"{sentence['en']}\t{sentence[lang]}\n" for sentence in rows)
        (directory / f"en-{lang}.tsv").write_text(lines, "utf-8")
    return [directory / f"en-{lang}.tsv" for lang in langs]
