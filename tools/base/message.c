#include "base/message.h"

#include <inttypes.h>

// A field ends with a tab. So one that was cut short, as when its writer was killed, is noticed.
void transfer_chars(struct message *message, char *chars, size_t room) {
    if (!message->unread) {
        for (; *chars; chars++)
            text_add(&message->written, *chars == '\t' || *chars == '\n' ? " " : chars, 1);
        text_add(&message->written, "\t", 1);
        return;
    }
    const size_t length = strcspn(message->unread, "\t\n");
    message->broken |= length >= room || message->unread[length] != '\t';
    snprintf(chars, room, "%.*s", message->broken ? 0 : (int)length, message->unread);
    message->unread += message->broken ? 0 : length + 1;
}

bool transfer_record_if(struct message *message, const char *kind, bool wanted) {
    if (!message->unread) {
        if (wanted)
            text_printf(&message->written, "%s%s\t", message->written.length ? "\n" : "", kind);
        return wanted;
    }
    const char *const line = message->unread + (*message->unread == '\n');
    const bool found = !message->broken && starts_with(line, kind) && line[strlen(kind)] == '\t';
    if (found)
        message->unread = line + strlen(kind) + 1;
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
