//
// A note starts as a copy of the template, so under each heading stand a question and a
// placeholder:
//
//     ## Claim
//
//     What limits `chain1`?
//
//     _Your answer._
//
// Students keep the question or delete it, and write above, after or in place of the placeholder.
// So the answer is whatever is not the question. Lines are compared by their letters alone, which
// survive an editor that wraps them anew.
#include "cli/note/answer.h"

#include "cli/note/letters.h"

static const char placeholder[] = "Your answer";

enum {
    SHORT_LINE = 12, // Letters. A shorter line may be an answer that quotes the question: "chain1".
    TELLING_WORD = 4,  // Letters. Shorter words are in every question.
    FILLER_EACH = 6,   // Letters. Answers that average fewer explain nothing,
    FILLER_ALIKE = 16, // and nor does one shorter than this under every heading.
};

bool is_placeholder(const char *line) {
    return same_letters(line, placeholder);
}

// Moves on through the question. Its wordings are parted by spaces, and any one may end it.
static void follow_question(struct answer *answer, const char *question, const char *letters) {
    const char *const unseen = answer->unseen ? answer->unseen : question;
    const char *const place = strstr(unseen, letters);
    const size_t left = strcspn(unseen, " ");
    answer->unseen = place ? place + strlen(letters) : unseen;
    // The answer may start on the question's last line.
    answer->past_question =
        place ? strcspn(answer->unseen, " ") == 0 : left > 0 && strncmp(letters, unseen, left) == 0;
}

void answer_add_line(struct answer *answer, const struct answer *question, const char *line) {
    const char *const rest = after_letters(line, placeholder);
    if (rest && (same_letters(rest, "") || *rest == '.'))
        line = rest + strspn(rest, "._* ");
    char *const more = letters_of(line);
    const char *const asked = question ? question->letters.chars : NULL;
    const bool own =
        !asked || !strstr(asked, more) ||
        ((answer->paragraphs > 0 || answer->past_question) && strlen(more) < SHORT_LINE);
    if (asked && *more && !answer->past_question)
        follow_question(answer, asked, more);
    if (own)
        text_add(&answer->letters, more, strlen(more));
    if (own && *line)
        text_printf(&answer->markdown, "%s\n", line);
    free(more);
}

// It asks something, and most of its words are the question's.
static bool is_reworded(const char *paragraph, const struct answer *question) {
    if (!strchr(paragraph, '?') || !question->letters.chars)
        return false;
    struct strings words = split_words(paragraph);
    size_t telling = 0, shared = 0;
    for (size_t i = 0; i < words.count; i++) {
        char *const word = letters_of(words.items[i]);
        telling += strlen(word) >= TELLING_WORD;
        shared += strlen(word) >= TELLING_WORD && strstr(question->letters.chars, word);
        free(word);
    }
    strings_free(&words);
    return 2 * shared > telling;
}

void answer_end_paragraph(struct answer *answer, const struct answer *question) {
    answer->paragraphs++;
    if (answer->markdown.length == 0)
        return;
    // The template's count includes its placeholder.
    if (question && !answer->past_question && answer->paragraphs < question->paragraphs &&
        is_reworded(answer->markdown.chars, question)) {
        free(text_take(&answer->letters));
        free(text_take(&answer->markdown));
    } else if (!ends_with(answer->markdown.chars, "\n\n")) {
        text_add(&answer->markdown, "\n", 1);
    }
}

void find_fillers(struct answers *answers) {
    size_t total = 0;
    bool alike = true;
    for (size_t i = 0; i < answers->count; i++) {
        const struct text *const letters = &answers->items[i].letters;
        if (letters->length == 0)
            return;
        total += letters->length;
        alike &= same(letters->chars, answers->items[0].letters.chars);
    }
    for (size_t i = 0; answers->count > 1 && i < answers->count; i++)
        answers->items[i].filler = total < (alike ? FILLER_ALIKE : FILLER_EACH) * answers->count;
}

bool is_answered(const struct answer *answer) {
    const char *const letters = answer->letters.length > 0 ? answer->letters.chars : "";
    const char first[] = {*letters, '\0'};
    const bool one_letter = isalpha((unsigned char)*letters) && !letters[strspn(letters, first)];
    return *letters && !one_letter && !answer->filler && !is_one_of(letters, "todo tbd");
}

void answer_free(struct answer *answer) {
    free(answer->heading);
    free(answer->letters.chars);
    free(answer->markdown.chars);
}
