#include "cli/note/transcript.h"

#include "cli/note/evidence.h"

void transcript_begin(struct transcript *transcript) {
    transcript->file = open_memstream(&transcript->text, &transcript->length);
    if (!transcript->file)
        fail(STATUS_FAILED, "out of memory; close other programs, or raise `ulimit -v`");
}

// Indented, as no text that a user wrote can end such a block the way it can end a fenced one.
void transcript_to_note(struct transcript *transcript, const struct lab_folder *lab,
                        const char *title, const char *picture) {
    fclose(transcript->file);
    struct strings lines = split_lines(transcript->text);
    struct text block = {0};
    for (size_t i = 0; i < lines.count; i++)
        text_printf(&block, "%s%s\n", *lines.items[i] ? "    " : "", lines.items[i]);
    char *const markdown = text_take(&block);
    note_add_evidence(lab, (struct evidence){title, markdown, picture});
    complain("added \"%s\" to notes/%s.md", title, lab->number);
    free(markdown);
    strings_free(&lines);
    free(transcript->text);
}
