// Cuts prose and C into words, and counts what two texts share.
#include "instructor/grade/likeness.h"

#include "cli/note/letters.h"

// Characters from here on, as in Chinese and Japanese, are words with no spaces between them.
enum { FIRST_IDEOGRAPH = 0x2E80 };

static void add_plain_words(struct hashes *words, const char *at, const char *end) {
    uint64_t word = HASH_START;
    for (bool more = true; more;) {
        more = at < end;
        uint32_t code = more ? (unsigned char)*at : ' ';
        if (code < 0x80)
            at += more;
        else
            code = next_plain(&at);
        const bool letter = code >= 0xC0 || (code < 0x80 && (code | 0x20) - 'a' < 26);
        if (letter)
            word = HASH_STEP(word ^ code >> 8, code < 0x80 ? code | 0x20 : code);
        if ((!letter || code >= FIRST_IDEOGRAPH) && word != HASH_START) {
            APPEND(uint64_t, words, word);
            word = HASH_START;
        }
    }
}

void add_words(struct hashes *words, const char *markdown) {
    bool fenced = false;
    for (const char *line = markdown; *line; line += *line == '\n') {
        const char *const end = line + strcspn(line, "\n"), *const start = line + strspn(line, " ");
        const bool fence = strncmp(start, "```", 3) == 0;
        fenced ^= fence;
        if (!fenced && !fence && *start != '|' && (start - line < 4 || *start == '-'))
            add_plain_words(words, line, end);
        line = end;
    }
}

static bool is_name_letter(char letter) {
    const unsigned code = (unsigned char)letter;
    return (code | 0x20) - 'a' < 26 || code - '0' < 10 || code == '_';
}

static bool is_keyword(const char *at, size_t length) {
    static const char keywords[][9] = {"for",    "while",    "do",    "if",     "else",
                                       "return", "switch",   "case",  "break",  "continue",
                                       "static", "int",      "float", "double", "char",
                                       "long",   "unsigned", "void",  "sizeof"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (*at == *keywords[i] && strncmp(at, keywords[i], length) == 0 && !keywords[i][length])
            return true;
    return false;
}

// 0 for a token that a formatter or a matter of taste adds and takes away. Keywords, types such as
// size_t and intrinsics such as _mm_add_ps are no names of the writer's own.
static uint64_t token_hash(const char *at, size_t length) {
    if (*at == '{' || *at == '}' || (length == 5 && memcmp(at, "const", 5) == 0))
        return 0;
    const bool type = length > 2 && memcmp(at + length - 2, "_t", 2) == 0;
    const bool own = (unsigned)(*at | 0x20) - 'a' < 26 && !type && !is_keyword(at, length);
    uint64_t hash = HASH_START;
    for (size_t i = 0; !own && i < length; i++)
        hash = HASH_STEP(hash, at[i]);
    return hash;
}

void add_tokens(struct hashes *tokens, struct hashes *comments, const char *source) {
    for (const char *at = source, *end; *(at += strspn(at, " \t\n")); at = end) {
        if (*at == '/' && (at[1] == '/' || at[1] == '*')) {
            end = strstr(at + 2, at[1] == '/' ? "\n" : "*/");
            end = end ? end + 1 + (at[1] == '*') : at + strlen(at);
            add_plain_words(comments, at, end);
            continue;
        }
        for (end = at + 1; is_name_letter(*at) && is_name_letter(*end);)
            end++;
        const uint64_t token = token_hash(at, (size_t)(end - at));
        if (token)
            APPEND(uint64_t, tokens, token);
    }
}

struct hashes phrases_of(const struct hashes *words, size_t length) {
    const size_t count = words->count < length ? 0 : words->count - length + 1;
    const struct hashes phrases = {NEW(uint64_t, count), count, count};
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = HASH_START;
        for (size_t j = 0; j < length; j++)
            hash = ((hash ^ hash >> 31) + words->items[i + j]) * UINT64_C(0x9E3779B97F4A7C15);
        phrases.items[i] = hash | 1;
    }
    return phrases;
}

// The longest common subsequence. Its time grows as the product of the two lengths, so it reads the
// first 3,000 words of each, which is ten times an ordinary note.
size_t words_in_order(const struct hashes *a, const struct hashes *b) {
    enum { MOST_WORDS = 3000 };
    const size_t columns = b->count < MOST_WORDS ? b->count : MOST_WORDS;
    uint16_t best[MOST_WORDS + 1] = {0}; // With the first j words of b, and so many of a.
    for (size_t i = 0; i < a->count && i < MOST_WORDS; i++) {
        uint16_t diagonal = 0;
        for (size_t j = 1; j <= columns; j++) {
            const uint16_t above = best[j], longer = best[j - 1] > above ? best[j - 1] : above;
            best[j] = a->items[i] == b->items[j - 1] ? (uint16_t)(diagonal + 1) : longer;
            diagonal = above;
        }
    }
    return best[columns];
}

// Each phrase is a vote for the others who have it. `votes` is left zeroed.
static struct twin twin_of(const struct lookup *table, const struct hashes *phrases, size_t self,
                           size_t most_holders, size_t *votes) {
    struct twin twin = {NOBODY, 0, 0};
    struct hashes voted = {0};
    for (size_t i = 0; i < phrases->count; i++) {
        const struct holders *const holders = lookup_holders(table, phrases->items[i]);
        if (holders->count > most_holders)
            continue;
        twin.counted++;
        for (size_t j = 0; j < holders->count && j < HOLDERS_KEPT; j++) {
            const size_t other = holders->first[j];
            if (other != self && votes[other]++ == 0)
                APPEND(uint64_t, &voted, other);
            if (votes[other] > twin.shared)
                twin = (struct twin){other, votes[other], twin.counted};
        }
    }
    for (size_t i = 0; i < voted.count; i++)
        votes[voted.items[i]] = 0;
    free(voted.items);
    return twin;
}

struct twin *find_twins(const struct hashes *phrases, size_t texts, size_t most_holders) {
    struct lookup table = {0};
    size_t all = 0;
    for (size_t i = 0; i < texts; i++)
        all += phrases[i].count;
    lookup_reserve(&table, all);
    for (size_t i = 0; i < texts; i++)
        for (size_t j = 0; j < phrases[i].count; j++)
            lookup_add(&table, phrases[i].items[j], i);
    struct twin *const twins = NEW(struct twin, texts);
    size_t *const votes = NEW(size_t, texts);
    for (size_t i = 0; i < texts; i++)
        twins[i] = twin_of(&table, &phrases[i], i, most_holders, votes);
    free(votes);
    lookup_free(&table);
    return twins;
}
