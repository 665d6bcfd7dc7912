"""Models of texts that also read what each word means: `embeddings` under `[model]`.

Every word has one fixed vector, which a pretrained encoder gives the word on its own. The
classifier sees a text as two blocks, each scaled to unit length:

1. its TF-IDF values, as without embeddings;
2. the sum of its words' vectors, each times the word's TF-IDF value.

Both blocks take the words' weights first. So a vetoed word adds nothing to either, and a word that
no training document has still counts through the second.
"""
