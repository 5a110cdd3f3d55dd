#!/usr/bin/env bash
# The sandbox of `tools/lab rerun`: what it sees, and its limits. sandbox.c runs this.
#
#   sandbox.sh stage STAGE PATH...            copies the course to STAGE/course; each PATH is to be hidden
#   sandbox.sh try STAGE KIB                  makes a sandbox, and runs nothing in it
#   sandbox.sh starter STAGE KIB LAB TASK ID  checks the course's own file, and keeps the build
#   sandbox.sh student STAGE KIB LAB TASK ID  checks the files in STAGE/handed instead
#   sandbox.sh inside '' KIB LAB TASK ID      what those two run in the sandbox
set -eu
step=$1 stage=$2 kib=${3-} lab=${4-} task=${5-} id=${6-}

if [ "$step" = stage ]; then
    # Sorted, so that a folder comes before what is in it.
    realpath -z -- "${@:3}" "$(dirname -- "$0")"/../../../{,expected} | LC_ALL=C sort -zu >"$stage/private"
    cd "$(dirname -- "$0")/../../.."
    mkdir -p "$stage/course/bin" "$stage/built/.build" "$stage/handed" "$stage/empty"
    shopt -s nullglob
    tar -chf - Makefile build.sh tools labs expected/*/{claims,ranking} | tar -xf - -C "$stage/course"
    # What is built already saves half a minute.
    cli=$(make -s cli-path)
    cp -Rp "${cli%/*}" "$stage/built/.build"
    for built in bin/.build/target-* bin/.facts-*; do
        [ ! -e "$built" ] || cp -Rp "$built" "$stage/built/$(dirname "${built#bin/}")"
    done
    [ -z "${LAB_FACTS-}" ] || (cd "$OLDPWD" && cp "$LAB_FACTS" "$stage/course/facts.csv")
    [ "$(id -u)" != 0 ] || chown -R 65534:65534 "$stage"
    exit
fi

if [ "$step" = inside ]; then
    # The memory is for each process. Should many of them fill the machine, Linux ends these first.
    ulimit -c 0 -u 128 -v "$kib" -f $((1 << 20))
    echo 1000 >/proc/self/oom_score_adj
    [ ! -d /built ] || cp -Rp /built/. bin
    [ "$task" = challenge ] && target=challenge || target=lab
    # With no room to write, a check fails for what seems another reason.
    trap 'if stat -f -c %a /tmp bin | grep -qx 0; then exit 4; fi' EXIT
    make -s "$target${lab:0:2}" || exit 3
    bash tools/lab rerun --inside "$lab" "$task" "$id"
    exit
fi

gib=$((1 << 30))
options=(--unshare-all --unshare-user --disable-userns --die-with-parent --new-session --cap-drop ALL
    --clearenv --setenv PATH "$PATH" --setenv HOME /tmp
    --proc /proc --dev /dev --size "$gib" --tmpfs /tmp
    --ro-bind "$stage/course" /course --chdir /course)

# People keep their own files under /usr too, so only the folders of programs are shown.
systems=(/bin /sbin /lib* /sys /etc/alternatives /etc/ld.so.cache
    /usr{,/local}/{bin,sbin,lib*,include,share,*-linux-*})
# A program may have a folder of its own there, such as /usr/local/gcc-14.
for program in "${CC:-cc}" "${HOSTCC:-cc}" as ld make valgrind; do
    found=$(command -v "${program%% *}") || continue
    for prefix in "$found" "$(realpath "$found")"; do
        prefix=${prefix%/*}
        prefix=${prefix%/bin}
        [[ $prefix != /usr/* || $prefix = /usr/local ]] || systems+=("$prefix")
    done
done
# What is private and lies in one of those is covered, under each name that it has: /lib is /usr/lib.
# An inner path is covered first, as it cannot be reached once the outer one is.
covers=()
for system in "${systems[@]}"; do
    [ -e "$system" ] || continue
    options+=(--ro-bind "$system" "$system")
    real=$(realpath "$system")
    while IFS= read -rd '' private; do
        [[ $private/ = "$real"/* ]] || continue
        if [ -d "$private" ]; then
            covers=(--ro-bind "$stage/empty" "$system${private#"$real"}" ${covers[@]+"${covers[@]}"})
        elif [ -e "$private" ]; then
            covers=(--ro-bind /dev/null "$system${private#"$real"}" ${covers[@]+"${covers[@]}"})
        fi
    done <"$stage/private"
done
options+=(${covers[@]+"${covers[@]}"})
for name in CC CFLAGS HOSTCC; do
    [ -z "${!name-}" ] || options+=(--setenv "$name" "${!name}")
done
[ -z "${LAB_FACTS-}" ] || options+=(--setenv LAB_FACTS /course/facts.csv)

command=(bash tools/instructor/grade/sandbox.sh inside '' "$kib" "$lab" "$task" "$id")
case $step in
try) command=(true) ;;
starter) options+=(--bind "$stage/built" /course/bin) ;;
student)
    options+=(--ro-bind "$stage/built" /built --size "$gib" --tmpfs /course/bin --tmpfs "/course/labs/$lab")
    for file in "$stage/course/labs/$lab"/* "$stage"/handed/*; do
        options+=(--ro-bind "$file" "/course/labs/$lab/${file##*/}")
    done
    options+=(--remount-ro "/course/labs/$lab")
    ;;
esac
exec bwrap "${options[@]}" --remount-ro /dev --remount-ro / "${command[@]}"
