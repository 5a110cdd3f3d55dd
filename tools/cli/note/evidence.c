#include "cli/note/evidence.h"

#include "base/files.h"
#include "cli/note/letters.h"
#include "cli/note/notebook.h"

void note_require_predictions(const struct lab_folder *lab) {
    struct note note = notebook_open(lab);
    note_free(&note);
}

static char *section_text(struct evidence evidence, const char *title) {
    char *const body =
        decode_text((const unsigned char *)evidence.markdown, strlen(evidence.markdown));
    struct strings lines = split_lines(body ? body : "");
    struct text text = {0};
    for (size_t i = 0; i < lines.count; i++) {
        char *const line = printable(lines.items[i]);
        // No line may pass for the end of this section or of the record, or for a merge conflict.
        const bool structural = marker_of(line) != MARKER_NONE || evidence_title(line) ||
                                starts_with(line, "<<<<<<<") || starts_with(line, ">>>>>>>");
        text_printf(&text, "%s%s%s", i ? "\n" : "", structural ? "\\" : "", line);
        free(line);
    }
    if (evidence.picture)
        text_printf(&text, "\n\n![%s](%s)", title, evidence.picture);
    strings_free(&lines);
    free(body);
    return text_take(&text);
}

void note_add_evidence(const struct lab_folder *lab, struct evidence evidence) {
    struct note note = notebook_open(lab);
    char *const title = markdown_of(evidence.title);
    struct section *const section = record_section(&note.record, title);
    free(section->title);
    free(section->text);
    *section = (struct section){title, section_text(evidence, title)};
    notebook_save(lab, &note.record);
    note_free(&note);
}
