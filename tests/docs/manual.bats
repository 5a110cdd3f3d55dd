#!/usr/bin/env bats
# The README, the lessons and the help say what is true of the programs.
# shellcheck disable=SC2016 # Scripts and Markdown have their own quoting.

load ../helpers

shown() { "$ROOT/tests/shown.sh" "$@"; }
commands() { tools/lab --help | awk '/^  [a-z]/ { print $1 }'; }

@test "the commands that the README, the student's guide and every lesson show are accepted" {
    enter_copy
    export LAB_FACTS=$ROOT/expected/03/facts.csv
    run shown README.md docs/students.md labs/*/{README,explained}.md
    is "$status$(grep -A5 ^FAILED <<<"$output")" 0
    for folder in labs/*/; do
        grep -q "^ran in .*${folder}README.md: .*bin/${folder:5:2}" <<<"$output"
    done
}

@test "a page that shows a wrong command fails that test, in a block or in prose" {
    enter_copy
    cat >page.md <<'END'
Try `./bin/03
--variant chain9`, `tools/lab plot 03 -- --fast` and `./bin/NN FILE`.
```sh
make lab03 && ./tools/pin.sh ./bin/03 --sweep   # right
tools/lab predict 03 \
    --wrong
sudo true
tools/lab list
```
END
    run -1 shown page.md
    has "$output" "4 commands ran, and 3 failed" "no variant 'chain9'" "not run: page.md: tools/lab list"
}

@test "a command that is slow to refuse its arguments fails that test too" {
    enter_copy
    printf '#!/usr/bin/env bash\nwhile [ $SECONDS -lt 2 ]; do :; done\nexit 2\n' >bin/99
    chmod +x bin/99
    echo '`bin/99 --wrong`' >page.md
    run -1 shown page.md
    has "$output" "FAILED with 2"
}

@test "every link in the manual and the lessons leads to a file, and to a heading in it" {
    is "$(broken_links README.md docs/*.md labs/*/*.md notes/{README,example}.md tools/harness/README.md)" ""
    printf '# A b, c\n[x](#a-b-c) [y](#d) [z](gone.md)\n' >"$BATS_TEST_TMPDIR/page.md"
    is "$(broken_links "$BATS_TEST_TMPDIR/page.md" | sed 's/.*: //' | xargs)" "#d gone.md"
}

@test "every command has --help with an example, within 80 columns, and is in the manual" {
    for command in $(commands); do
        run -0 tools/lab "$command" --help
        has "$output" "usage: tools/lab $command" "example: tools/lab $command"
        fits_80_columns "$output"
        grep -qE "(lab |\`)$command([ \`]|\$)" docs/commands.md
    done
    is "$(tools/lab help plot)" "$(tools/lab plot --help)"
    for program in tools/lab tools/pin.sh ./build.sh bin/[0-9][0-9]; do
        run -0 "$program" --help
        has "$output" "usage: " "example: "
    done
}

@test "every program gives the same --version" {
    version=$(tools/lab --version)
    [[ $version =~ ^cpu-labs\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
    for program in tools/pin.sh ./build.sh bin/03; do
        is "$($program --version)" "$version"
    done
}

# offers WORD...: what bash completes the last word to.
offers() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _lab_complete
    echo "${COMPREPLY[*]}"
}

@test "completion offers commands, labs, flags and their values, and otherwise files" {
    # shellcheck source=tools/completion.sh
    . tools/completion.sh
    has "$(complete -p lab)" "-o default -F _lab_complete"
    is "$(offers tools/lab '')" "$(commands | xargs)"
    is "$(offers ./tools/lab pr) $(offers tools/lab --v)" "probe predict profile --version"
    has "$(offers tools/lab check '')" "00 01 02 03"
    is "$(offers tools/lab note 03 --)" "--help --no-plot"
    is "$(offers tools/lab scale 09 --la) $(offers tools/lab scale 09 --launcher s)" "--launcher srun"
    is "$(offers tools/lab grade class --grade)" "--gradebook --gradescope"
    is "$(offers tools/lab counters --note 09)" 09
    is "$(offers tools/lab grade '')$(offers tools/lab grade class --html '')$(offers other/lab '')" ""
    cd labs
    is "$(offers ../tools/lab predict 3 --variant chain)" "chain1 chain4 chain8"
}
