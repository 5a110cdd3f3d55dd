#!/usr/bin/env bats
# Marks over a term: which of them counts, and that nothing typed is lost.
# shellcheck disable=SC2154,SC2016 # bats's `run` sets $stderr; sed has its own dollar signs.

load ../helpers
load ../notes
load ../class

# saved FILE 'STUDENT,ITEM,MARK,COMMENT,MARKER,DAY'...: a marker's file, for the work as it is now.
saved() {
    local row student item rest day
    grade class --marking marking.html >/dev/null 2>&1 || :
    mkdir -p class/markers
    echo class,student,lab,item,mark,comment,marker,time,key,digest >new.csv
    for row in "${@:2}"; do
        IFS=, read -r student item rest <<<"$row"
        day=${rest##*,}
        echo "$(sed 1q class/class-id.txt),student-0$student,03,$item,${rest%,*},2031-01-${day}T09:00:00.000Z,,$(
            sed -n "s/.*data-name=\"student-0$student\".*data-item=\"$item\" value=\"[^\"]*\" data-digest=\([0-9a-f]*\).*/\1/p" marking.html
        )" >>new.csv
    done
    mv new.csv "class/markers/$1"
}

marked_by() { grade class --csv 2>/dev/null | grep "^student-0$1," | sed 's/.*,//; s/"//g'; }

@test "a marker's newest mark counts, whatever its file is called, and the instructor's overrules that item alone" {
    saved z.csv 1,claim,2,First,Ann,10 1,evidence,3,,Ann,10 1,surprise,1,Kept,Ann,10
    saved 'a (1).csv' '1,claim,1.5,(cleared),ann,11' '1,surprise,(cleared),,Ann,11'
    is "$(marked_by 1)" "claim 1.5 by ann; evidence 3 by Ann"
    has "$(grade class --csv)" ",surprise: Kept,"
    set_mark class/marks.csv student-01 claim 0.5
    saved b.csv 1,claim,2,,Ann,12 1,evidence,2,,Ann,12
    is "$(marked_by 1)" "claim 0.5 by marks.csv; evidence 2 by Ann"
    has "$(cat class/marks.csv)" "claim 0.5 by marks.csv; evidence 2 by Ann"
    saved c.csv 1,evidence,1,,Bo,13
    run -1 grade class
    has "$output" "evidence is 2 by Ann in b.csv, and 1 by Bo in c.csv" "student-01 1/1 10.5 20 8"
    set_mark class/marks.csv student-01 evidence 3
    run -0 grade class
    has "$output" "student-01 1/1 13.5 20 5 0"
}

@test "each item is flagged when its own answer or code changes, until it is marked again" {
    hand_in 1 <"$ROOT/expected/03/solution.c"
    saved a.csv 1,claim,2,,Ann,10 1,evidence,3,,Ann,10 1,explanation,4,,Ann,10 1,exercise,3,,Ann,10
    lacks "$(grade class)" changed
    edit "$(note 1)" 's/^## Evidence$/More.\n\n&/; $s/$/ More./'
    echo '// More.' >>class/student-01/labs/03-chains/exercise.c
    has "$(grade class)" "student-01 1/1 18 20 1" "marked for exercise, claim, explanation;"
    saved b.csv 1,claim,1,,Bo,11
    has "$(grade class)" "student-01 1/1 17 20 1" "marked for exercise, explanation;"
}

@test "the same holds for the instructor's own cells" {
    hand_in 1 <"$ROOT/expected/03/solution.c"
    grade class
    mark 1 '2,3,1,4,,'
    mark 2 ',,,,12,'
    grade class
    edit "$(note 1)" 's/^## Evidence$/More.\n\n&/; $s/$/ More./'
    hand_in 2 <"$ROOT/expected/03/solution.c"
    has "$(grade class)" "marked for claim, explanation;" "marked for override;"
    set_mark class/marks.csv student-01 claim 1
    has "$(grade class)" "marked for explanation;"
    edit class/marks.csv '/^student-01/s/changed since marked//'
    is "$(grade class | grep -c 'changed since')" 1
}

@test "marks that fit no student, item or lab are named, and so are misspelt columns" {
    saved a.csv 1,claim,2,,Ann,10 1,evidence,3,,Ann,10 3,claim,2,,Ann,10
    mark 2 '1,1,1,1,,'
    run -0 --separate-stderr grade class
    is "$stderr" ""
    mv class/student-01 class/first
    mv class/student-02 class/second
    edit class/markers/a.csv '4s/,claim,/,style,/'
    printf 'student,lab,explaination,Overide,extension,tutor,marker,cliam\nstudent-04,77,1,1,1,A,A,1\n' >class/markers/b.csv
    run -0 --separate-stderr grade class
    has "$stderr" "a.csv: row 2: the marks of 'student-01' for lab 03 fit no student" \
        "marks.csv: row 3: the marks of 'student-02'" "row 4 is not used, as lab 03's rubric has no item 'style'" \
        "b.csv: row 2 is not used, as the course has no lab '77'" "'explaination' is not read; if it is meant for \`explanation\`" \
        "\`override\`" "\`extension_days\`" "\`claim\`"
    is "$(grep -c '' <<<"$stderr")" 8
}

@test "an override above the lab's points waits, and reaches no gradebook" {
    grade class
    for number in 1 2 3 4; do set_mark class/marks.csv student-0$number override 20; done
    set_mark class/marks.csv student-01 override 195
    run -1 grade class --gradebook book.csv
    has "$output" "override is '195', which is not a number from 0 to 20" "student-01 1/1 0 20 20"
    is "$(cat book.csv)" ""
}

@test "marks.csv is put back after --csv has emptied it, and each of its versions is kept" {
    grade class --labs 02,03
    set_mark class/marks.csv student-01 claim 2
    grade class --labs 02,03
    grade class --labs 02,03
    cp class/marks.csv before
    grade class --labs 03 --csv >class/marks.csv 2>errors
    has "$(cat errors)" "class/marks.csv was empty" "marks-history/00002-"
    cmp before class/marks.csv
    is "$(find class/marks-history -name '*.csv' | wc -l | xargs)" 2
    rm class/marks.csv
    run -0 grade class
    has "$output" "marks.csv is gone" "00002-"
    lacks "$output" "marks-history 0/1"
}

# Starts a grade that has read marks.csv, and then waits until descriptor 7 is closed.
start_slow_grade() {
    mkfifo class/rerun.csv
    grade class "$@" >slow 2>&1 3>&- &
    slow=$!
    exec 7>class/rerun.csv
    rm class/rerun.csv
}

@test "a save during grade is left as it is" {
    grade class
    start_slow_grade
    mark 1 '2,3,1,4,,'
    cp class/marks.csv before
    exec 7>&-
    wait $slow || status=$?
    is "$status" 1
    has "$(cat slow)" "was saved while \`grade\` ran"
    cmp before class/marks.csv
    is "$(find class -name '*partial')" ""
}

@test "two grades at once keep each other's rows" {
    start_slow_grade --labs 02
    grade class --labs 03 >second 2>&1 3>&- 7>&- &
    second=$!
    while kill -0 $second && ! grep -q waiting second; do sleep 0.05; done
    exec 7>&-
    wait $slow
    wait $second
    is "$(cut -d, -f2 class/marks.csv | sort | uniq -c | xargs)" "4 02 4 03 1 lab"
}

@test "a finished total that another release gave is named when it changes" {
    sed '/^student-01/s/,19\.5,/,18.5,/; s/-79e$/-73a/' "$ROOT/tests/fixtures/marks-format-1.csv" >class/marks.csv
    run -0 --separate-stderr grade class
    is "$stderr" "lab: student-01, lab 03: the finished total was 18.5, and is now 19.5"
    run -0 --separate-stderr grade class
    is "$stderr" ""
}

@test "files of format 2 open whole, also after a spreadsheet has saved them" {
    mkdir class/markers
    echo class0 >class/class-id.txt
    for form in crlf bom utf16le; do
        saved_as $form <"$ROOT/tests/fixtures/marks-format-2.csv" >class/marks.csv
        sed 's/","/";"/g; 1s/,/;/g' "$ROOT/tests/fixtures/marker-format-2.csv" | saved_as $form >class/markers/a.csv
        run -0 grade class --csv
        has "$output" 'student-01,03,13.5,20,5,surprise/1 explanation/4,0.5,3,,,,evidence: Très clair,,' \
            "claim 0.5 by marks.csv; evidence 3 by Ann"
    done
    edit "$(note 1)" 's/^## Evidence$/More.\n\n&/'
    has "$(grade class)" "marked for claim;"
    cp "$ROOT/tests/fixtures/marker-format-2.csv" class/markers/a.csv
    edit class/markers/a.csv 's/T[0-9:.]*Z//'
    run -1 grade class
    has "$output" "is not as the page wrote it"
}

@test "words over a total are kept, and a cell that a marker's override hides is named" {
    saved a.csv 2,override,17,,Ann,10
    set_mark class/marks.csv student-01 override 12
    set_mark class/marks.csv student-01 points "see me"
    set_mark class/marks.csv student-02 claim 1
    run -1 grade class
    has "$output" "row 2: points is 'see me'" "student-02, lab 03: the override by Ann is the whole mark"
    has "$(cat class/marks.csv)" "student-01,03,see me,20,20," ",12,"
}

@test "damaged files of marks are read or refused" {
    mkdir class/markers
    echo class0 >class/class-id.txt
    cd "$ROOT"
    unit damaged_marks "$BATS_TEST_TMPDIR/class"
}
