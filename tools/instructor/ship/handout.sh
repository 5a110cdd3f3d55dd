#!/usr/bin/env bash
# `make handout [LABS='01 03'] [TO=FOLDER]`: the students' repository, with no solutions or tests.
# One that is there already is updated, as a student's copy would be.
set -eu -o pipefail
cd "$(dirname "$0")/../../.."
# shellcheck source=tools/instructor/ship/stage.sh
. tools/instructor/ship/stage.sh

# Sets $folders from $LABS, which has numbers and ranges such as `1,3 05-08`.
choose_labs() {
    local word words folder number all='' chosen=''
    for folder in "${labs[@]}"; do all="$all ${folder:5:2}"; done
    read -ra words <<<"${LABS//,/ }"
    [ ${#words[@]} -gt 0 ] || read -ra words <<<"$all"
    for word in "${words[@]}"; do
        [[ $word =~ ^[0-9]{1,2}(-[0-9]{1,2})?$ ]] || stop 2 "no lab '$word'; the labs are$all"
        local first=$((10#${word%-*})) last=$((10#${word#*-}))
        for number in $first $last; do
            [[ "$all " == *" $(printf %02d "$number") "* ]] || stop 2 "no lab '$number'; the labs are$all"
        done
        ((first <= last)) || stop 2 "the range '$word' runs backwards; put the lower number first"
        chosen="$chosen $(seq -f %02g -s ' ' $first $last)"
    done
    folders=()
    for folder in "${labs[@]}"; do
        [[ "$chosen " != *" ${folder:5:2} "* ]] || folders+=("$folder")
    done
}

# Writes $work/paths, the files that students get. A file is given by its name, or because one that
# is given links to it or includes it.
choose_files() {
    local folder private='^tools/(instructor|gradescope)/|^docs/(adding-a-lab|architecture|grading|instructors)\.md$'
    local names='^tools/(lab|(completion|pin|setup|update)\.sh|harness/README\.md)$'
    local sources='^tools/[a-z]+/[a-z0-9_/-]+\.(c|h|sh|mk|tbd|css|html|js)$'
    found docs tools "${folders[@]}" | grep -Ev "$private" | sort >"$work/found"
    recorded | sort -u >"$work/recorded"
    grep -qx tools/lab "$work/recorded" || cp "$work/found" "$work/recorded"
    {
        files "${common[@]}" docs/{students,formats,published,changelog}.md
        comm -12 "$work/recorded" "$work/found" | grep -E "$sources"
        grep -E "$names" "$work/found"
        for folder in "${folders[@]}"; do lab_files "$folder"; done
    } | with_linked "$work/found" >"$work/paths"
    name_left_out "$work/found"
}

# The README's table of labs, from each lesson's first heading.
list_labs() {
    local folder
    for folder in "${folders[@]}"; do
        echo "| [${folder:5:2}]($folder/README.md) | $(sed -n '1s/^[^:]*: *//p' "$folder/README.md") |"
    done
}

# unlink_absent: in each page below this folder, a link to what was left out becomes its plain words.
unlink_absent() {
    find . | sed 's,^\./,,' >../present
    awk 'FNR == NR { present[$0]; next }
        FNR == 1 { close(copy); copy = FILENAME ".linked"; folder = FILENAME; sub(/[^\/]*$/, "", folder) }
        {
            for (out = ""; match($0, /\[[^][]*\]\([^():#]+(#[^()]*)?\)/); $0 = substr($0, RSTART + RLENGTH)) {
                words = target = link = substr($0, RSTART, RLENGTH)
                gsub(/^\[|\]\(.*/, "", words)
                gsub(/.*\]\(|\/?[#)].*/, "", target)
                for (target = folder target; sub(/[^\/.][^\/]*\/\.\.\//, "", target);) continue
                out = out substr($0, 1, RSTART - 1) (target in present ? link : words)
            }
            print out $0 >copy
        }' ../present {docs,labs/*,notes,tools/harness}/*.md
    for page in {docs,labs/*,notes,tools/harness}/*.linked; do mv -f "$page" "${page%.linked}"; done
}

# to_lf FOLDER: drops the carriage returns from the text files of $work/paths. git would drop them
# later, and a clone would then differ from its .handout.
to_lf() {
    local path
    while IFS= read -r path; do
        [ "$1" != "$copy" ] || save "$path"
        tr -d '\r' <"$1/$path" >"$work/stripped"
        cat "$work/stripped" >"$1/$path"
    done < <(grep -E '(\.(md|txt|csv|svg|[chs]|sh|yml|json)|/claims|hints)$' "$work/paths" | tr '\n' '\0' |
        (cd "$1" && xargs -0 grep -Ils -- $'\r$'))
}

# The files of the handout in use that students would get: not what git ignores, or an update left.
files_in_copy() (
    cd "$copy"
    found . | sed 's,^\./,,' | grep -Ev "$foreign"'|^(bin/|\.before-update/|\.handout$)|\.(new|old)(-[0-9]+)?$' | sort >"$work/all"
    { [ ! -e .git ] || tr '\n' '\0' <"$work/all" | git check-ignore -z --stdin || :; } | tr '\0' '\n' | sort | comm -13 - "$work/all"
)

# Updates the handout in $copy. Its .handout lists each file as students get it, with the instructor's
# changes. For each of those, a line `course CHECKSUM PATH` tells what the course gave, or `none`.
update_handout() {
    local sum path
    manifest_of_copy | awk '{ line = $0; sub(/^course /, ""); path = substr($0, index($0, " ") + 1) }
        NR == 1 { print line; next }
        { given[path] = $0 }
        END { for (path in given) if (given[path] !~ /^none /) print given[path] }' >"$work/base"
    # Each student starts from these, so only the course may change them.
    (cd "$copy" && files labs/*/{exercise,challenge}.c) | sums "$copy" >"$work/exercises"
    while read -r sum path; do
        [ ! -e "expected/${path:5:2}" ] || grep -qxF "$sum $path" "$work/base" "$work/new" ||
            stop 1 "$to/$path has changed and may hold a solution; move it out, and the starter is put back." \
                "A new starter goes in the course's own $path"
    done <"$work/exercises"
    # Beside the handout, as what is replaced may be something that students must not have.
    backups=$copy.before-update
    apply

    { listed "$work/manifest" | paths_in && files_in_copy; } | sort -u >"$work/paths"
    to_lf "$copy"
    sums "$copy" <"$work/paths" >"$work/listed"
    awk '{ path = substr($0, index($0, " ") + 1) }
        FILENAME == ARGV[1] { given[path] = $1; next }
        !(path in given) { given[path] = "none" }
        given[path] != $1 { print "course", given[path], path }' "$work/manifest" "$work/listed" >"$work/changes"
    manifest "$version" "$work/listed" | cat - "$work/changes" >"$work/manifest"
    put "$work/manifest" .handout
    sed 's/^course [^ ]* \(.*\)/yours     \1: students get your version/' "$work/changes"
    report
    [ -z "$unmerged" ] || echo "then: run \`make handout\` on it again, to record those changes"
    echo "next: commit and push $to; students then run \`tools/lab update\` with its URL"
}

LABS=${LABS-}
to=${TO:-dist/handout}
copy=$to
[ ! -d "$to" ] || copy=$(CDPATH='' cd -P -- "$to" && pwd)
find_labs
if is_handout "$copy"; then
    # An update keeps the labs that are there, and releases no others unless they are named.
    for folder in "${labs[@]}"; do
        for there in "$copy/${folder:0:8}"*/; do [ ! -d "$there" ] || LABS="$LABS ${folder:5:2}"; done
    done
    [[ $LABS == *[0-9]* ]] || stop 2 "$to has none of the course's labs; name those to release with LABS=..."
elif [ -L "$copy" ] || { [ -e "$copy" ] && [ -n "$(ls -A "$copy" 2>&1)" ]; }; then
    stop 1 "$to holds files that may be yours; move it, or choose another place with TO=..."
fi
choose_labs
for folder in "${folders[@]}"; do check_starters "$folder"; done

begin_stage "$(dirname -- "$copy")"
source=$work/handout
choose_files
copy_files . "$source" <"$work/paths"
mkdir -p "$source/.github/workflows"
cp tools/instructor/ship/handout/check.yml "$source/.github/workflows/"
cp tools/instructor/ship/handout/check.sh "$source/.github/"
list_labs >"$work/labs"
(cd "$work" && sed -e '/^| LABS |$/{r labs' -e 'd;}' -e "s/NN/${folders[0]:5:2}/g") \
    <tools/instructor/ship/handout/README.md >"$source/README.md"
(cd "$source" && unlink_absent)
printf '%s\n' README.md .github/{check.sh,workflows/check.yml} >>"$work/paths"
to_lf "$source"
sums "$source" <"$work/paths" >"$work/listed"
manifest "$version" "$work/listed" >"$work/new"

if is_handout "$copy"; then
    update_handout
    exit
fi
cp "$work/new" "$source/.handout"
[ ! -d "$copy" ] || rmdir -- "$copy"
mv -- "$source" "$copy"
echo "wrote $to, with ${#folders[@]} of the labs and no solutions"
echo "next: make it a repository, and push it; docs/instructors.md has the steps"
