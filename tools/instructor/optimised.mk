# Every letter of a class's notes and code passes through these. tools/build/support.mk reads this.
OPTIMISED += $(addprefix instructor/,handin/handed.c handin/lookup.c grade/likeness.c grade/copies.c pages/html.c)
