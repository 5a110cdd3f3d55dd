// Finds texts that share much of their wording, without comparing every pair.
//
// A text becomes a list of words, each kept as a hash, and a phrase is a run of consecutive words.
// Every phrase of the class goes into one table. A text's own phrases then lead straight to the
// other text that has the most of them, and only that one is compared closely.
//
// Change every seventh word of a copy, and 3 in 7 of its four-word phrases survive. Two answers
// that were written apart share a few, such as "the latency of the".
#ifndef LIKENESS_H
#define LIKENESS_H

#include "instructor/handin/lookup.h"

// The words of Markdown. Figures are left out, as a copy has its own put in. So are tables and
// code, which everyone pastes from the same tools.
void add_words(struct hashes *words, const char *markdown);
// The tokens of C, with every name of the writer's own as one and the same, and the words of its
// comments.
void add_tokens(struct hashes *tokens, struct hashes *comments, const char *source);

// Each run of `length` words, in order. The caller frees them.
struct hashes phrases_of(const struct hashes *words, size_t length);
// How many words the two have in the same order, with gaps allowed.
size_t words_in_order(const struct hashes *a, const struct hashes *b);

struct twin {
    size_t other;   // The text with the most of this one's phrases, or NOBODY.
    size_t shared;  // How many it has.
    size_t counted; // This text's phrases, but for those that more than `most_holders` texts have.
};

// One for each of the texts, for the caller to free.
struct twin *find_twins(const struct hashes *phrases, size_t texts, size_t most_holders);

#endif
