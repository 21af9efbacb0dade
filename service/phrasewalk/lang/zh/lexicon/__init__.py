"""The lexical resource for Chinese: CC-CEDICT, with word frequencies from jieba's dictionary."""
