#!/usr/bin/env bats
# The marking page, in a real Chromium.

load ../helpers
load ../notes
load ../class

# Prints what fixtures/marker.html has found after working through marking.html.
browse() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync --user-data-dir="$PWD/profile"
        --allow-file-access-from-files --virtual-time-budget=60000 --dump-dom)
    [ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
    cp "$ROOT/tests/fixtures/marker.html" .
    chromium "${flags[@]}" "file://$PWD/marker.html" 2>browser.log | sed -n '/^BEGIN$/,/^END$/p'
}

@test "a marker works through a share of 120 by key, reloads, and saves a file that grade reads" {
    need chromium
    (cd "$ROOT" && bin/.build/unit/make_class "$BATS_TEST_TMPDIR/large" 120 03)
    echo '</template></script><img src=x onerror="top.ran=1"><script>top.ran=1</script>' >>large/student-01/notes/03.md
    mv large/student-01 'large/=<b>"first"'
    grade large --marking marking.html
    browse >found
    has "$(cat found)" "desktop: fits, figures beside the answer" "phone: fits, figures below the answer" \
        "guide: yes, figures: yes" "student's text: shown, not run" "refused: This question is marked from 0 to 2" \
        "progress: 40 of 40 marked in this question; 120 left" "filter: 1 student" \
        "after a reload: 40 of 40 marked in this question; 120 left in lab 03; changed since you saved" \
        "fetched: 0" "errors: 0"
    mkdir large/markers
    sed -n '/^CSV$/,/^END$/p' found | sed '1d; $d; s/&lt;/</g; s/&gt;/>/g' >large/markers/saved.csv
    run -0 grade large --csv
    is "$(grep -c ',03,11.5,20,8,.*,1.5,' <<<"$output")" 39
    has "$output" $'"\'=<b>""first""",03,12,20,8,'
    is "$(grep -c 'claim: Say ""why"", please' <<<"$output")" 2
}

@test "the page shows each student's version from the marking guide's table" {
    mkdir -p copy/{labs,expected/03,tools/instructor}
    cp -R "$ROOT/labs/03-chains" copy/labs/
    cp -R "$ROOT/tools/instructor/pages" copy/tools/instructor/
    cp "$ROOT/expected/rubric.txt" copy/expected/
    printf '# Guide\n\n## Versions\n\n| Version | Cause |\n|---|---|\n| 0 | zero |\n| 1 | one |\n| 2 | two |\n' \
        >copy/expected/03/answers.md
    LAB_ROOT=copy grade class --marking marking.html --html report.html --feedback back
    causes=(zero one two) wanted=''
    for number in 1 2 3 4; do
        wanted+=" ${causes[$("$ROOT/bin/.build/unit/make_class" --version "student-0$number" 3)]}"
    done
    is " $(sed -n 's|.*<b>Cause:</b> \([a-z]*\).*|\1|p' marking.html report.html | xargs)" "$wanted$wanted"
    lacks "$(cat back/*)" Cause
}
