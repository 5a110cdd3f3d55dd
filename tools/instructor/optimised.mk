# Every letter of a class's notes and code passes through these. tools/build/support.mk reads this.
OPTIMISED += $(addprefix instructor/,handin/student_files.c handin/lookup.c grade/copies.c pages/html.c)
