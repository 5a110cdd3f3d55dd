// A lab's template, labs/NN-name/note.md, may be reworded or grow after students have copied it.
// Each wording that was handed out is kept as expected/NN/template-N.md, from N = 1. A question in
// any of those wordings is then no answer, and a note made from one owes nothing that it lacked.
#include "cli/note/template.h"

#include "cli/note/letters.h"

// The challenge is optional, so its question stands apart from the others.
static void set_challenge_apart(struct note *template) {
    struct answers *const all = &template->answers;
    for (size_t i = 0; i < all->count; i++)
        if (same_letters(all->items[i].heading, task_name(TASK_CHALLENGE))) {
            template->challenge = all->items[i];
            all->count--;
            memmove(&all->items[i], &all->items[i + 1], (all->count - i) * sizeof *all->items);
            return;
        }
    template->challenge.heading = copy_string("Challenge");
}

// False when the earlier template did not have the question.
static bool add_wording(struct answer *question, const struct note *earlier) {
    bool asked = false;
    for (size_t i = 0; question->heading && i < earlier->answers.count; i++) {
        const struct answer *const then = &earlier->answers.items[i];
        if (same_letters(then->heading, question->heading)) {
            asked = true;
            text_printf(&question->letters, " %s", then->letters.length ? then->letters.chars : "");
        }
    }
    return asked;
}

static void add_earlier(struct note *template, const struct note *earlier) {
    for (size_t i = 0; i < template->answers.count; i++)
        template->answers.items[i].added |= !add_wording(&template->answers.items[i], earlier);
    add_wording(&template->challenge, earlier);
    for (size_t i = 0; i < template->predictions.count; i++) {
        struct prediction *const row = &template->predictions.items[i];
        row->added |= !note_prediction(earlier, row->variant, row->metric);
    }
}

struct note note_template(const struct lab_folder *lab) {
    char *const path = lab_path(lab, "note.md");
    struct note template = note_read(path, NULL);
    free(path);
    if (template.fault)
        fail(STATUS_FAILED, "cannot read labs/%s/note.md: %s; `git restore` brings it back",
             lab->name, template.fault);
    if (course_has_challenge(lab))
        set_challenge_apart(&template);
    for (int number = 1, more = true; more; number++) {
        char name[32];
        snprintf(name, sizeof name, "template-%d.md", number);
        char *const kept = expected_path(lab, name);
        struct note earlier = note_read(kept, NULL);
        if ((more = !earlier.fault))
            add_earlier(&template, &earlier);
        note_free(&earlier);
        free(kept);
    }
    return template;
}

struct note note_of_student(const struct lab_folder *lab) {
    char *const path = note_path(lab, ".md");
    struct note template = note_template(lab);
    const struct note note = note_read(path, &template);
    note_free(&template);
    free(path);
    return note;
}

char *note_path(const struct lab_folder *lab, const char *suffix) {
    return format_string("%s/notes/%s%s", course_root(), lab->number, suffix);
}
