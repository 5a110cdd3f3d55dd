// Reads a claims file a line at a time. A line's first word says what it is:
//
//     claim: Four chains are at least 2.5 times as fast as one.    the words, for a student
//     test:  cycles(chain1) >= 2.5 * cycles(chain4)                the same, for the judge
//     needs: x86_64, multiply_latency >= 2.5                       where it applies
//     exercise: cycles from chain1 to chain4 by 75%                a goal, as a share of a gain
//     challenge: cycles below given by 2x                          a goal, as a speedup
//     tier gold: cycles below given by 6x                          more than the last goal asks
//
// Each read_ function returns what is wrong with its line, for the caller to free, or NULL.
#include "cli/judge/claims.h"

#include "base/files.h"

struct reader {
    struct claims *claims;
    struct needs *needs; // Those of the latest claim or goal.
};

static size_t relation_count(const struct relation *relation, enum term_kind kind) {
    return formula_count(&relation->left, kind) + formula_count(&relation->right, kind);
}

static bool take_relation(const char **at, struct relation *relation) {
    const char *const start = *at = skip_spaces(*at);
    if (!take_formula(at, &relation->left) ||
        !((relation->left_is_more = take_token(at, ">")) || take_token(at, "<")))
        return false;
    relation->strict = !take_token(at, "=");
    const bool sound = take_formula(at, &relation->right);
    relation->text = copy_span(start, (size_t)(*at - start));
    return sound;
}

static bool has_time(const struct formula *formula) {
    for (size_t i = 0; i < formula->count; i++)
        if (formula->items[i].kind == TERM_FIGURE && metric_is_timed(formula->items[i].metric))
            return true;
    return false;
}

static char *stuck_at(const char *at, const char *remedy) {
    at = skip_spaces(at);
    return *at ? format_string("cannot read '%.30s'; %s", at, remedy)
               : format_string("the line ends too soon; %s", remedy);
}

static char *read_test(const char *at, struct relation *test) {
    if (test->text)
        return copy_string("a claim has one test; start another with `claim:`");
    if (!take_relation(&at, test) || *skip_spaces(at))
        return stuck_at(at, "write the test with known metrics and facts, as in `cycles(a) >= 2.5 "
                            "* cycles(b)`");
    const size_t measured = relation_count(test, TERM_FIGURE) + relation_count(test, TERM_FACT);
    if (measured == 0 || (measured == 1 && (has_time(&test->left) || has_time(&test->right))))
        return copy_string("a bare number can only be compared with a count; compare a time with "
                           "another, or with a fact");
    return NULL;
}

static bool take_isa(const char **at, enum isa *isa) {
    for (enum isa each = ISA_X86_64; each <= ISA_AARCH64; each++)
        if (take_token(at, isa_name(each))) {
            *isa = each;
            return true;
        }
    return false;
}

static char *read_needs(const char *at, struct needs *needs) {
    for (; *skip_spaces(at); take_token(&at, ",")) {
        if (take_token(&at, "simulated")) {
            needs->simulation = true;
        } else if (take_token(&at, "host_huge_pages")) {
            needs->host_huge_pages = true;
        } else if (!take_isa(&at, &needs->isa)) {
            APPEND(struct relation, needs, (struct relation){0});
            if (!take_relation(&at, &needs->items[needs->count - 1]))
                return stuck_at(at, "a claim can need x86_64, aarch64, simulated, host_huge_pages "
                                    "or a relation such as `l1_ways <= 12`");
        }
    }
    return NULL;
}

static bool take_goal(const char **at, struct goal *goal) {
    char metric[NAME_LIMIT];
    if (!take_name(at, metric) || (goal->metric = metric_named(metric)) == METRIC_COUNT)
        return false;
    goal->kind = take_token(at, "below ")  ? GOAL_SPEEDUP
                 : take_token(at, "near ") ? GOAL_MATCH
                                           : GOAL_SHARE;
    const bool named = goal->kind != GOAL_SHARE
                           ? take_name(at, goal->from)
                           : take_token(at, "from ") && take_name(at, goal->from) &&
                                 take_token(at, "to ") && take_name(at, goal->to);
    return named && take_token(at, "by ") && take_formula(at, &goal->amount) &&
           take_token(at, goal->kind == GOAL_SPEEDUP ? "x" : "%") &&
           (!take_token(at, "on ") || take_isa(at, &goal->needs.isa)) && !*skip_spaces(*at);
}

static char *read_goal(const char *at, struct reader *reader, struct goal start) {
    struct claims *const claims = reader->claims;
    APPEND(struct goal, &claims->goals, start);
    struct goal *const goal = &claims->goals.items[claims->goals.count - 1];
    reader->needs = &goal->needs;
    if (!take_goal(&at, goal) ||
        (goal->amount.count == 1 && goal->amount.items->kind == TERM_NUMBER &&
         goal->amount.items->number <= 0))
        return stuck_at(at, "write the goal as in `cycles from slow to fast by 75%` or `cycles "
                            "below slow by 2x`");
    if (metric_is_rate(goal->metric))
        return copy_string("a goal is a cost to bring down; use cycles");
    for (const struct goal *other = claims->goals.items; other < goal; other++)
        if (other->task == goal->task && same(other->tier, goal->tier) &&
            other->metric == goal->metric && other->needs.isa == goal->needs.isa &&
            other->needs.count == 0 && !other->needs.simulation)
            return format_string("an earlier `%s:` line always applies; delete one of them",
                                 *goal->tier ? goal->tier : task_name(goal->task));
    return NULL;
}

static char *read_line(const char *at, struct reader *reader) {
    struct claims *const claims = reader->claims;
    struct claim *const last = claims->count > 0 ? &claims->items[claims->count - 1] : NULL;
    struct goal goal = {0};
    if (!*skip_spaces(at) || take_token(&at, "#"))
        return NULL;
    if (take_token(&at, "exercise:"))
        return read_goal(at, reader, (struct goal){.task = TASK_EXERCISE});
    if (take_token(&at, "challenge:"))
        return read_goal(at, reader, (struct goal){.task = TASK_CHALLENGE});
    if (claims->goals.count > 0 && take_token(&at, "tier ")) {
        goal.task = claims->goals.items[claims->goals.count - 1].task;
        return take_name(&at, goal.tier) && take_token(&at, ":")
                   ? read_goal(at, reader, goal)
                   : stuck_at(at, "name the tier in one word, as in `tier gold:`");
    }
    if (last && take_token(&at, "test:"))
        return read_test(at, &last->test);
    if (reader->needs && take_token(&at, "needs:"))
        return read_needs(at, reader->needs);
    if (!take_token(&at, "claim:"))
        return copy_string("a line starts with `claim:`, then `test:` or `needs:`, or with "
                           "`exercise:`, `challenge:` or #");
    if (last && !last->test.text)
        return copy_string("the claim before this one has no `test:`; add one");
    APPEND(struct claim, claims, (struct claim){.words = trim(copy_string(at))});
    reader->needs = &claims->items[claims->count - 1].needs;
    return NULL;
}

struct claims claims_parse(const char *text) {
    struct claims claims = {0};
    struct reader reader = {.claims = &claims};
    struct strings lines = split_lines(text);
    while (!claims.error && claims.error_line < lines.count)
        claims.error = read_line(lines.items[claims.error_line++], &reader);
    if (!claims.error && claims.count > 0 && !claims.items[claims.count - 1].test.text)
        claims.error = copy_string("the last claim has no `test:`; add one");
    strings_free(&lines);
    return claims;
}

struct claims claims_read(const struct lab_folder *lab) {
    char *const path = expected_path(lab, "claims");
    const char *why;
    char *const text = read_text(path, &why);
    if (!text)
        fail(STATUS_FAILED, "cannot read expected/%s/claims: %s; `git restore` brings it back",
             lab->number, why);
    const struct claims claims = claims_parse(text);
    if (claims.error)
        fail(STATUS_FAILED, "expected/%s/claims:%zu: %s", lab->number, claims.error_line,
             claims.error);
    free(text);
    free(path);
    return claims;
}

static size_t facts_needed(const struct needs *needs) {
    size_t count = 0;
    for (size_t i = 0; i < needs->count; i++)
        count += relation_count(&needs->items[i], TERM_FACT);
    return count;
}

bool claim_uses_facts(const struct claim *claim) {
    return relation_count(&claim->test, TERM_FACT) + facts_needed(&claim->needs) > 0;
}

bool goal_uses_facts(const struct goal *goal) {
    return formula_count(&goal->amount, TERM_FACT) + facts_needed(&goal->needs) > 0;
}

static void relation_free(struct relation *relation) {
    free(relation->text);
    free(relation->left.items);
    free(relation->right.items);
}

static void needs_free(struct needs *needs) {
    for (size_t i = 0; i < needs->count; i++)
        relation_free(&needs->items[i]);
    free(needs->items);
}

void claims_free(struct claims *claims) {
    for (size_t i = 0; i < claims->count; i++) {
        free(claims->items[i].words);
        relation_free(&claims->items[i].test);
        needs_free(&claims->items[i].needs);
    }
    for (size_t i = 0; i < claims->goals.count; i++) {
        free(claims->goals.items[i].amount.items);
        needs_free(&claims->goals.items[i].needs);
    }
    free(claims->items);
    free(claims->goals.items);
    free(claims->error);
    *claims = (struct claims){0};
}
