#!/usr/bin/env bats
# tools/lab grade on downloads and zips, with a roster, lateness and a gradebook.
# shellcheck disable=SC2154 # bats's `run` sets $stderr.

load ../helpers
load ../notes
load ../class

# put STUDENT PATH: their note, under a download's name.
put() {
    mkdir -p "$(dirname "$2")"
    cp "$(note "$1")" "$2"
}

book() { sed 1d book.csv | cut -d, -f"$1" | xargs; }
in_zone() { export TZ=$1; }

@test "downloads from Canvas and Moodle are read, and a gradebook gets only whole marks" {
    mkdir canvas moodle "moodle/Student Ü_78_assignsubmission_file" "moodle/Student Ü_79_assignsubmission_file_"
    cp "$ROOT/labs/03-chains/note.md" canvas/one_101_900_03.md
    cp "$(note 1)" canvas/one_LATE_101_1000_03-1.md
    echo '![Sweep](03.svg)' >>canvas/one_LATE_101_1000_03-1.md
    echo '<svg/>' >canvas/one_LATE_101_1001_03-1.svg
    cp "$ROOT/labs/03-chains/note.md" "canvas/two_102_902_Lab 3.md"
    run -0 grade canvas --gradebook book.csv --html report.html
    has "$output" "of 2 files, one_LATE_101_1000_03-1.md was graded" "lab 03 is left out of the gradebook: points wait for one;"
    is "$(cat book.csv)" ""
    set_mark canvas/marks.csv one override 17
    grade canvas --gradebook book.csv
    is "$(cat book.csv)" $'Student,ID,SIS User ID,SIS Login ID,Section,Lab 03\none,101,,,,17\ntwo,102,,,,0'
    has "$(cat report.html)" "base64,PHN2Zy8+Cg==\""
    cp "$(note 1)" "moodle/Student One_77_assignsubmission_file_03.md"
    cp "$(note 2)" moodle/*_78_*/
    cp -R class/student-03 moodle/*_79_*/
    is "$(points Student moodle)" $'Student One,03,10,20,10\nStudent Ü (78),03,10,20,10\nStudent Ü (79),03,10,20,10'
}

@test "Blackboard's and Brightspace's downloads are read, and the latest upload counts" {
    put 1 "blackboard/Lab_9_s_01_attempt_2031-02-03-18-05-59_03.md"
    echo 'Name: Student One (s_01)' >"blackboard/Lab_9_s_01_attempt_2031-02-03-18-05-59.txt"
    put 2 "blackboard/Lab 9 notes_s02_attempt_2031-02-03-08-00-00_03.md"
    is "$(points ,03, blackboard | xargs)" "s02,03,10,20,10 s_01,03,10,20,10"
    put 1 "bright/31-77 - Student One - Feb 10, 2031 805 AM/03.md"
    put 1 "bright/31-77 - Student One - Feb 9, 2031 1105 PM/03.md"
    cp "$ROOT/labs/03-chains/note.md" bright/*"Feb 9"*/03.md
    put 2 "bright/32-77 - Student Two - Feb 9, 2031 900 AM - 03.md"
    touch bright/index.html
    is "$(points ,03, bright | xargs)" "Student One,03,10,20,10 Student Two,03,10,20,10"
    has "$(grade bright)" "of 2 files, 31-77 - Student One - Feb 10, 2031 805 AM/03.md was graded"
}

@test "downloads are found inside folders, and one student's weeks are joined" {
    put 1 "moodle/Week 1/Student One_70_assignsubmission_file/03.md"
    put 2 "moodle/Week 1/Student Two_71_assignsubmission_file/03.md"
    mkdir -p "moodle/Week 2/all/Student One_80_assignsubmission_file"
    cp "$ROOT/expected/02/example-note" "moodle/Week 2/all/Student One_80_assignsubmission_file/02.md"
    is "$(points Student moodle | cut -d, -f1-3 | xargs)" \
        "Student One,02,10 Student Two,02,0 Student One,03,10 Student Two,03,10"
    put 1 canvas/submissions/one_41_9001_mine_lab03.md
    put 2 canvas/submissions/two_42_9002_homework.md
    cp "$ROOT/expected/03/solution.c" canvas/submissions/two_42_9003_exercise-1.c
    is "$(points ,03, canvas --html report.html | xargs)" "one,03,10,20,10 two,03,10,20,10"
    is "$(grep -c '<h4>exercise.c' report.html)" 1
}

@test "Canvas's name for a ninth upload is understood, and each file that is not used is named" {
    uuid=c27f5e0a-1b2c-4d3e-8f40-5a6b7c8d9e0f
    put 1 "canvas/one_41_9001_03-$uuid.md"
    echo '![Sweep](03.svg)' >>"canvas/one_41_9001_03-$uuid.md"
    cp "$ROOT/expected/03/solution.c" "canvas/one_41_9002_exercise-$uuid.c"
    echo '<svg/>' >"canvas/one_41_9003_03-$uuid.svg"
    touch "canvas/one_41_9004_mine-$uuid.h"
    run -0 --separate-stderr grade canvas --html report.html
    has "$(cat report.html)" "x0 * k4" "base64,PHN2Zy8+Cg=="
    is "$stderr" ""
    touch canvas/one_41_{8000_exercise.c,9005_exercise-27.c,9006_graph.png,9007_other.svg,9008_kernel.c}
    put 2 canvas/two_42_9011_03.md
    put 2 canvas/two_42_9012_02.md
    touch canvas/two_42_9013_{exercise.c,03-fast.c}
    run -0 --separate-stderr grade canvas --labs 03
    has "$stderr" "8000_exercise.c is not used: a later upload" "exercise-27.c is not used: its name says lab 27" \
        "graph.png is not used" "other.svg is not used: no note" "kernel.c is not used: the course's own" \
        "9013_exercise.c is not used: nothing tells its lab" "03-fast.c is not used: it came with no exercise.c"
    is "$(grep -c '' <<<"$stderr")" 7
}

@test "a whole checkout has no file to name, as a folder or a zip, and work that lies elsewhere gets no 0" {
    need zip
    cp -R "$ROOT"/{labs,tools,docs,Makefile,build.sh,README.md,LICENSE} class/student-01/
    cp "$ROOT"/notes/{README.md,example.*} class/student-01/notes/
    rm -r class/student-02/notes
    (cd class && zip -qr student-02/work.zip student-01/{notes,labs/0*,tools,docs,Makefile,build.sh,README.md})
    run -0 --separate-stderr grade class
    is "$stderr" ""
    mv "$(note 3)" class/student-03/
    mkdir -p class/student-04/a/b/c/d/e
    mv class/student-04/notes class/student-04/a/b/c/d/e/
    touch class/student-01/{report.pdf,labs/03-chains/exercise.cpp}
    # A checkout is one student's, whatever its files are called.
    mkdir -p class/student-05/labs
    cp "$(note 1)" class/student-05/other_41_9001_03.md
    run -0 grade class
    has "$output" "student-01/report.pdf is not used: only notes/" "exercise.cpp is not used" \
        "student-01 1/1 10 20 10" "student-05 1/1" \
        "student-03/03.md is not used" "student-03 0/1 0 20 20" "too many folders deep" "student-04 0/1 0 20 20"
}

@test "a resubmission in a later week's folder is graded, and each lab shows its own plot.svg" {
    week() { echo "moodle/$1/Student One_$2_assignsubmission_file"; }
    shown() { grep -oE 'h2>Lab ..|base64,[^"]*' "back/Student One.html" | xargs; }
    mkdir -p "$(week 'Week 9' 70)" "$(week 'week-10' 60)" "$(week 'week-11' 90)"
    cp "$ROOT/labs/03-chains/note.md" "$(week 'Week 9' 70)/03.md"
    cp "$ROOT/labs/03-chains/exercise.c" "$(week 'Week 9' 70)"
    cp "$(note 1)" "$ROOT/expected/03/solution.c" "$(week week-10 60)"
    mv "$(week week-10 60)"/{solution,exercise}.c
    cp "$ROOT/labs/04"*/note.md "$(week week-11 90)/04.md"
    for file in moodle/*/*/*.md; do echo '![Mine](plot.svg)' >>"$file"; done
    echo 3 >"$(week week-10 60)/plot.svg"
    run -0 grade moodle --feedback back
    has "$output" "Student One 2/2 10" "of 2 files, week-10/Student One_60_assignsubmission_file/03.md was graded" \
        "Week 9/Student One_70_assignsubmission_file/03.md is not used"
    has "$(cat back/*)" "x0 * k4"
    is "$(shown)" "h2>Lab 03 base64,Mwo= h2>Lab 04"
    echo 4 >"$(week week-11 90)/plot.svg"
    echo 0 >"$(week 'Week 9' 70)/plot.svg"
    grade moodle --feedback back
    is "$(shown)" "h2>Lab 03 base64,Mwo= h2>Lab 04 base64,NAo="
    # Folders without numbers go by Moodle's own.
    mv moodle/week-10 moodle/first
    mv "moodle/Week 9" moodle/again
    has "$(grade moodle)" "of 2 files, again/"
}

@test "a student's zip is read with unzip, and one that cannot be read gets no 0" {
    need zip
    need unzip
    mkdir canvas
    hand_in 1 <"$ROOT/expected/03/solution.c"
    cp "$ROOT"/labs/03-chains/*.md class/student-01/labs/03-chains/
    echo '<svg/>' >class/student-01/notes/03.svg
    mv class/student-01 "class/my [é] course"
    saved_as utf16le <"$(note 2)" >03.md
    (cd class && zip -qr "../canvas/one_41_9001_work[1].zip" my*)
    zip -q canvas/two_42_9002_notes.zip 03.md
    zip -q -P secret canvas/three_43_9003_notes.zip 03.md
    echo junk >canvas/four_44_9004_notes.zip
    yes | head -c 3000000 >03.md
    zip -q canvas/five_45_9005_notes.zip 03.md
    run -0 grade canvas --gradebook book.csv --html report.html
    has "$output" "one 1/1 10 20 10 0" "two 1/1 10 20 10 0" "three 03 unreadable: unzip finds it damaged" \
        "four 03 unreadable: there is no 03.md, but there is notes.zip" "five 03 unreadable:"
    has "$(cat report.html)" "x0 * k4" "base64,PHN2Zy8+Cg=="
    is "$(book 6)" ""
    PATH=$(path_without unzip) run -0 grade canvas --labs 03
    has "$output" "one 03 unreadable: there is no 03.md, but there is work[1].zip: unzip is not installed"
}

@test "a Canvas roster joins by id, lists who handed in nothing, and names what it cannot match" {
    cat >export.csv <<'END'
Student,ID,SIS User ID,SIS Login ID,Section,Lab 03 (77),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,20,(read only)
"One, Student",41,9001,s01,A,,
"Two, Student",42.0,9002.0,s02,B,,
"Student, Test",49,,f00d,A,,
END
    put 1 canvas/onestudent_41_9001_03.md
    put 3 canvas/twostudent_43_9002_03.md
    edit canvas/two* 's/^Student: .*/Student: s02/'
    echo 'record: 2' >canvas/rubric.txt
    run -0 grade canvas --roster export.csv --gradebook book.csv
    has "$output" "twostudent matches no one row of the roster: its note is signed by s02, whose id in Canvas is not 43" \
        "twostudent is left out of the gradebook" "points wait for Two, Student;" "unmatched work: twostudent may be theirs"
    is "$(cat book.csv)" ""
    rm canvas/two*
    for form in crlf bom utf16le; do
        saved_as $form <export.csv >roster.csv
        run -0 --separate-stderr grade canvas --roster roster.csv --gradebook book.csv
        has "$output" "Handed in nothing for lab 03: Two, Student"
        is "$stderr$(sed 1d book.csv)" $'"One, Student",41,9001,s01,A,2\n"Two, Student",42,9002,s02,B,0'
    done
}

@test "a roster joins handles, names and signatures, and never guesses between namesakes" {
    cat >class/roster.csv <<'END'
Class list;;;;
First name;Last name;ID number;Email address;GitHub
Student;Öne;001;s01@example.edu;first
Student;Two;002;s02@example.edu;
Student;Same;003;student-03@example.edu;
Student;Same;004;s04@example.edu;
END
    mv class/student-01 class/cpu-labs-First
    mv class/student-02 "class/two, student"
    mv class/student-03 "class/Student Same_73_assignsubmission_file"
    mv class/student-04 "class/Student Same_74_assignsubmission_file"
    run -0 grade class --gradebook book.csv
    has "$output" "Student Öne 1/1" "Student Two 1/1" "Student Same (74) matches no one row" \
        "Handed in nothing for lab 03: Student Same (s04@example.edu)"
    # Marks that were typed before the two were joined are kept.
    set_mark class/marks.csv "Student Same (74)" override 1.5
    edit class/roster.csv '/;004;/s/$/Student Same (74)/'
    run -0 --separate-stderr grade class
    has "$output" "Student Same (s04@example.edu) 1/1 1.5 20 0"
    is "$stderr $(grep -c ,03, class/marks.csv)" " 4"
    echo 'record: 2' >class/rubric.txt
    grade class --gradebook book.csv --regrade
    is "$(book 3,4,6 | tr ' ' '\n' | sort | xargs)" \
        "001,s01@example.edu,2 002,s02@example.edu,2 003,student-03@example.edu,2 004,s04@example.edu,1.5"
    printf 'name,login\nOne, Student,s01\n' >bad.csv
    refuses 1 "row 2 has more cells" grade class --roster bad.csv
    refuses 1 "no header with a column such as" grade class --roster "$ROOT/expected/rubric.txt"
    refuses 2 "there is no roster" grade class --roster nowhere.csv
}

@test "lateness is shown, with the rubric's penalty, an extension, a penalty of your own, and an excuse" {
    for each in 1:03-17-00-59 2:03-17-01-00 3:05-18-00-00 4:05-18-00-00; do
        put "${each%:*}" "blackboard/Lab_s0${each%:*}_attempt_2031-02-${each#*:}_03.md"
    done
    printf 'record: 10\nlate: 10%% a day\n[lab 03]\ndue: 2031-02-03 17:00\n' >blackboard/rubric.txt
    run -0 grade blackboard --gradebook book.csv
    has "$output" "s02 03 late: by 1 day, as it was handed in 2031-02-03 17:01; the penalty is 1"
    is "$(book 6)" "10 9 7 7"
    set_mark blackboard/marks.csv s01 override EX
    set_mark blackboard/marks.csv s02 late_penalty 50%
    set_mark blackboard/marks.csv s03 extension_days 2
    set_mark blackboard/marks.csv s04 extension_days 2031-02-05
    grade blackboard --gradebook book.csv --feedback back
    is "$(book 6)" "EX 5 9 10"
    has "$(cat back/s01.html back/s03.html)" Excused "less 1 for lateness"
    printf 'Username,Email address\ns01,\ns02,\ns03,\ns04,\n' >moodle.csv
    set_mark blackboard/marks.csv s04 extension_days soon
    run -1 grade blackboard --roster moodle.csv --gradebook book.csv
    has "$output" "points wait for s04;"
    edit blackboard/marks.csv s/,soon,/,1,/
    run -0 grade blackboard --roster moodle.csv --gradebook book.csv
    has "$output" "s01 is left out of the gradebook, as Moodle imports no excuse"
    is "$(book 4,6)" "s02,5 s03,9 s04,8"
    run -0 grade blackboard --roster moodle.csv --gradebook book.csv --labs 02,03
    has "$output" "lab 03 is left out of the gradebook: Moodle imports no excuse, as for s01;"
}

@test "without an upload's date, Canvas's word or the record's first date tells lateness" {
    printf 'record: 10\nlate: 2\ndue: 2026-12-24\n' >class/rubric.txt
    mkdir canvas
    put 1 canvas/one_41_9001_03.md
    put 2 canvas/two_LATE_42_9002_03.md
    is "$(points ,03, canvas --rubric class/rubric.txt | xargs)" "one,03,10,10,0 two,03,8,10,0"
    has "$(TZ=UTC grade class)" "late: by at least 1 day, as it was recorded 2026-12-25 11:13"
    edit "$(note 1)" -e 's/ 2026-12-25/ 2027-12-25/' -e 's/^- Exercise: done/- Exercise: not yet/'
    seal "$(note 1)"
    has "$(TZ=UTC grade class)" "student-01 03 late: by at least 1 day, as it was recorded 2026-12-25"
}

@test "recording again after the deadline is not late, and passing the exercise after it is" {
    in_zone UTC
    printf 'record: 16\nexercise: 4\nlate: 10%% a day\ndue: 2026-12-25 5pm\n' >class/rubric.txt
    edit "$(note 1)" -E '/^- (Latest run|Exercise):/s/2026-12-25/2026-12-30/'
    edit "$(note 2)" '/^- Exercise:/s/2026-12-25/2026-12-26/'
    edit "$(note 3)" -E -e '/^- (Latest run|Exercise):/s/2026-12-25/2027-01-30/' \
        -e '/^- Exercise:/a\
- Exercise first done: 2027-01-20 09:00:00 UTC'
    edit "$(note 4)" -e '/^- Exercise:/s/2026-12-25/2027-01-30/' -e '/^- Exercise:/a\
- Exercise first done: 2026-12-25 17:00:59 UTC'
    for number in 1 2 3 4; do seal "$(note $number)"; done
    for _ in first again; do is "$(points student- | cut -d, -f3 | xargs)" "20 18 16 20"; done
    has "$(grade class)" "student-02 03 late: by at least 1 day, as its code first passed 2026-12-26 11:14; the penalty is 2"
}

@test "days are counted by the clock on the wall, also when the clocks change" {
    in_zone CET-1CEST,M3.5.0,M10.5.0/3
    put 1 blackboard/Lab_s01_attempt_2031-10-26-16-30-00_03.md
    put 2 blackboard/Lab_s02_attempt_2031-10-26-17-30-00_03.md
    printf 'record: 10\nlate: 1 a day\ndue: 2031-10-25 17:00\n' >blackboard/rubric.txt
    is "$(points ,03, blackboard | cut -d, -f3 | xargs)" "9 8"
    set_mark blackboard/marks.csv s01 extension_days 1
    set_mark blackboard/marks.csv s02 extension_days "2031-10-26 5:30 PM"
    is "$(points ,03, blackboard | cut -d, -f3 | xargs)" "10 10"
    put 1 spring/Lab_s01_attempt_2031-03-30-17-30-00_03.md
    printf 'record: 10\nlate: 1 a day\ndue: 2031-03-29 17:00\n' >spring/rubric.txt
    is "$(points ,03, spring)" s01,03,8,10,0
}

@test "another time zone is named when it would change a total, and is no matter otherwise" {
    printf 'record: 8\nstyle: 2 by hand\nlate: 2\ndue: 2026-12-25 09:00\n' >class/rubric.txt
    TZ=CST6 grade class
    set_mark class/marks.csv student-01 style 1
    is "$(TZ=EST5 points student-01)" student-01,03,9,10,0
    cp class/marks.csv before
    TZ=UTC refuses 1 "in another time zone, UTC-5, and \`due:\` is in this machine's, UTC+0: student-01 would go from 9 to 7" grade class
    cmp before class/marks.csv
    # A key may lack the zone.
    edit class/marks.csv -E 's/,v2((-[0-9a-f]+){5})[-0-9a-f]*/,v1\1/'
    TZ=UTC refuses 1 "or in another time zone" grade class
    is "$(TZ=EST5 points student-01)" student-01,03,9,10,0
    is "$(TZ=UTC points student-01 class --regrade)" student-01,03,7,10,0
    edit class/rubric.txt 's/09:00/14:00/'
    TZ=UTC refuses 1 "under another rubric: student-01 would go from 7 of 10 to 9 of 10" grade class
}

@test "a row with no sure login is left out of the gradebook and named, and a typed mark is not" {
    for number in 2 3; do edit "$(note $number)" "s/^Student: .*/Student: shared/"; done
    edit "$(note 4)" 's/^Student: .*/Student: Student Four/'
    printf 'student,lab,override\nstudent-01,03,18\non-paper,03,12\n' >class/marks.csv
    run -0 --separate-stderr grade class --gradebook book.csv
    is "$(book 4,6)" "on-paper,12 student-01,18"
    has "$stderr" "student-02 is left out of the gradebook, as student-03 has the login 'shared' too" \
        "student-04 is left out of the gradebook, for want of a login" "row 3 is for on-paper"
    grade class --gradebook book.csv
    is "$(book 4,6)" "on-paper,12 student-01,18"
}

# signed STUDENT PATH SIGNATURE
signed() {
    put "$1" "$2"
    edit "$2" "s/^Student: .*/Student: $3/"
}

@test "a gradebook has a lab's column only when each student has a whole mark, and says who has none" {
    for number in 1 2 3 4; do cp "$ROOT/expected/02/example-note" "class/student-0$number/notes/02.md"; done
    cp "$ROOT/labs/04"*/note.md class/student-01/notes/04.md
    printf 'record: 2\n[lab 03]\nstyle: 2 by hand\n[lab 04]\ndue: 2099-01-01\n' >class/rubric.txt
    printf 'login\nstudent-01\nstudent-02\nstudent-03\nstudent-04\n' >class/roster.csv
    printf 'student,lab,style\nstudent-01,03,1\nstudent-03,03,2\n' >class/marks.csv
    run -0 --separate-stderr grade class --gradebook book.csv
    has "$stderr" "lab 03 is left out of the gradebook: points wait for student-02, student-04;" \
        "lab 04 is left out of the gradebook: it is not yet due, and nothing has come from student-02, student-03,"
    is "$(cut -d, -f6- book.csv | xargs)" "Lab 02 2 2 2 2"
    set_mark class/marks.csv student-02 style 0
    set_mark class/marks.csv student-04 style 0
    run -0 --separate-stderr grade class --gradebook book.csv --labs 02,03
    is "$stderr$(book 6-)" "2,1 2,0 2,2 2,0"
    # A note that lies in no student's folder may be anybody's.
    mv class/student-04/notes/02.md class/
    run -0 --separate-stderr grade class --gradebook book.csv --labs 02,03
    has "$stderr" "lab 02 is left out of the gradebook: points wait for student-04;"
    is "$(book 6-)" "1 0 2 0"
}

@test "the end of a folder's name matches nobody when another sign disagrees" {
    mkdir repos
    echo 'record: 2' >repos/rubric.txt
    printf 'name,email\nBo Lee,lee@example.edu\nAnn Lee,al7@example.edu\nCy Wu,cy-wu@example.edu\nDi Wu,wu@example.edu\n' >repos/roster.csv
    signed 3 repos/cpu-labs-cy-wu/notes/03.md "Cyrus"
    signed 4 repos/cpu-labs-wu/notes/03.md "Di Wu"
    unmatched() {
        signed 1 "repos/$1/notes/03.md" "$2"
        run -0 grade repos --gradebook book.csv --feedback back
        has "$output" "$1 matches no one row of the roster: \`lee\` stands for lee@example.edu, but $3" \
            "Bo Lee 0/1 0 2 2" "Ann Lee 0/1 0 2 2" "Cy Wu 1/1 2" "Di Wu 1/1 2"
        is "$(cat book.csv)" ""
        has "$(cat back/lee@*)" "no note to show"
        rm -r "repos/${1:?}"
    }
    unmatched cpu-labs-ann-lee al7@example.edu "its note is signed by al7@example.edu"
    unmatched cpu-labs-ann-lee "" "\`ann-lee\` is another student's name"
    unmatched cpu-labs-eve-lee eve@example.edu "that may be only a part of a longer name"
    signed 1 repos/cpu-labs-bobby-lee/notes/03.md lee@example.edu
    signed 2 repos/cpu-labs-ann-lee/notes/03.md al7@example.edu
    edit repos/roster.csv -e '1s/$/,handle/' -e '3s/$/,cpu-labs-ann-lee/'
    run -0 --separate-stderr grade repos --gradebook book.csv
    is "$stderr$(book 6)" "2 2 2 2"
}

@test "a signature matches nobody when the name or another note disagrees, and an LMS's name outweighs it" {
    mkdir moodle
    printf 'name,login\nSam Lee,slee1\nSam Lee,slee2\nAl Bo,abo\nCy Wu,cwu\nDi Ng,dng\n' >moodle/roster.csv
    signed 1 "moodle/w1/Sam Lee_31_assignsubmission_file/03.md" dng
    signed 2 "moodle/w1/Al Bo_33_assignsubmission_file/03.md" cwu
    signed 3 "moodle/w1/Cy Wu_34_assignsubmission_file/03.md" "Cy Wu"
    signed 4 "moodle/w1/Cy Wu_35_assignsubmission_file/03.md" "Cy Wu"
    signed 1 moodle/mine/notes/03.md slee1
    signed 1 moodle/mine/notes/02.md slee2
    run -0 grade moodle --labs 03
    has "$output" "Sam Lee matches no one row of the roster: its note is signed by dng, who has another name" \
        "Cy Wu (34) matches no one row of the roster: it fits cwu, but so does Cy Wu (35)" \
        "its notes are signed by slee2 and by slee1" "Al Bo 1/1 10"
}

@test "without a roster, Moodle's weeks are joined only while the signatures agree" {
    week() { signed 1 "moodle/w$1/$2_assignsubmission_file/0$1.md" "$3"; }
    week 2 "Sam Lee_31" slee1@example.edu
    week 3 "Sam Lee_45" slee2@example.edu
    week 2 "Al Bo_32" Al
    week 3 "Al Bo_46" abo
    week 2 "Cy Wu_33" cwu1
    week 2 "Cy Wu_34" cwu2
    week 3 "Cy Wu_47" "Cy Wu (cwu2)"
    week 3 "Cy Wu_48" cwu1
    printf 'predictions: 2\n' >moodle/rubric.txt
    run -0 --separate-stderr grade moodle
    has "$stderr" "Sam Lee (31) is kept apart from Sam Lee (45), as their notes are signed with different logins"
    is "$(grep -c '' <<<"$stderr")" 2
    has "$output" "Al Bo 2/2" "Cy Wu (33) 2/2" "Cy Wu (34) 2/2" "Sam Lee (31) 1/2 0 4 2" "Sam Lee (45) 1/2 2 4 2"
}

@test "without a roster, a copied signature puts no mark under its author's login" {
    echo 'record: 2' >class/rubric.txt
    edit "$(note 1)" 's/^Student: .*/Student: student-09/'
    run -0 --separate-stderr grade class --gradebook book.csv
    has "$stderr" "student-01 is left out of the gradebook, as their login could be 'student-09' or 'student-01'"
    is "$(book 4)" "student-02 student-03 student-04"
}

@test "a roster's identifier is Moodle's number or the student's own, and no row vanishes" {
    signed 1 "moodle/w1/Jo Kim_8_assignsubmission_file/03.md" "Jo Kim"
    put 2 "moodle/w1/Jo Kim_18_assignsubmission_file/03.md"
    edit moodle/w1/*_18_*/03.md '/lab-record/d'
    printf 'Identifier,Full name,Email address,Grade\nParticipant 18,Jo Kim,kim2@example.edu,\nParticipant 8,Jo Kim,kim1@example.edu,\n' >moodle/roster.csv
    echo 'record: 2' | tee moodle/rubric.txt >class/rubric.txt
    run -0 --separate-stderr grade moodle --gradebook book.csv
    is "$stderr$(book 4,6)" "kim2@example.edu,0 kim1@example.edu,2"
    cat >class/roster.csv <<'END'
identifier,github_username,github_id,name
a@example.edu,student-01,1,
b@example.edu,student-02,2,Bee
identifier,github_username,github_id,name
c,student-03,3,
d,student-04,4,Sid
e@example.edu,,,
,,77,
,,,
END
    run -0 --separate-stderr grade class --gradebook book.csv
    has "$output" "Handed in nothing for lab 03: e@example.edu"
    is "$(book 4,6)" "b@example.edu,2 d,2 a@example.edu,2 c,2 e@example.edu,0"
    has "$stderr" "row 8 (77) is not graded, as it has no name"
    is "$(grep -c '' <<<"$stderr")" 1
}
