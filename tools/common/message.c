#include "common/message.h"

#include <inttypes.h>

void transfer_chars(struct message *message, char *chars, size_t room) {
    if (!message->unread) {
        text_add(&message->written, "\t", 1);
        for (; *chars; chars++)
            text_add(&message->written, *chars == '\t' || *chars == '\n' ? " " : chars, 1);
        return;
    }
    message->broken |= *message->unread != '\t';
    const size_t length = message->broken ? 0 : strcspn(++message->unread, "\t\n");
    message->broken |= length >= room;
    snprintf(chars, room, "%.*s", message->broken ? 0 : (int)length, message->unread);
    message->unread += length;
}

bool transfer_record_if(struct message *message, const char *kind, bool wanted) {
    if (!message->unread) {
        if (wanted)
            text_printf(&message->written, "%s%s", message->written.length ? "\n" : "", kind);
        return wanted;
    }
    const char *const line = message->unread + (*message->unread == '\n');
    const bool found =
        !message->broken && starts_with(line, kind) && strcspn(line, "\t\n") == strlen(kind);
    if (found)
        message->unread = line + strlen(kind);
    return found;
}

void transfer_record(struct message *message, const char *kind) {
    message->broken |= !transfer_record_if(message, kind, true);
}

void transfer_real(struct message *message, double *value) {
    char text[32], *end;
    snprintf(text, sizeof text, "%.17g", *value);
    transfer_text(message, text);
    *value = strtod(text, &end);
    message->broken |= end == text || *end;
}

uint64_t transfer_whole(struct message *message, uint64_t value, uint64_t most) {
    char text[32], *end;
    snprintf(text, sizeof text, "%" PRIu64, value);
    transfer_text(message, text);
    value = strtoull(text, &end, 10);
    message->broken |= end == text || *end || value > most;
    return message->broken ? 0 : value;
}

void transfer_size(struct message *message, size_t *value) {
    *value = (size_t)transfer_whole(message, *value, SIZE_MAX);
}

void transfer_end(struct message *message) {
    char end[] = "end";
    transfer_text(message, end);
    message->broken |= !same(end, "end");
}
