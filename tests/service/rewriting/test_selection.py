from phrasewalk.rewriting.edits import SentenceRewrite
from phrasewalk.rewriting.selection import select_rewrites


def test_near_duplicates_are_not_selected():
    texts = ["Could you help me?", "Would you help me?", "Could you help me, please?", "Help me."]
    texts += ["I'm late.", "I am late."]
    rewrites = [SentenceRewrite(text, 0.99 - rank / 100, ()) for rank, text in enumerate(texts)]
    selected = select_rewrites("Can you help me?", rewrites, "en", k=5, min_score=0)
    assert [rewrite.text for rewrite in selected] == ["Could you help me?", "Help me.", "I'm late."]
