# shellcheck shell=bash
# Completion for tools/lab, in bash and zsh: `source tools/completion.sh`.
# Commands and flags are read from --help, which their table prints, and labs from their folders.

# _lab_choices PROGRAM WORD...: what may follow the words, one on a line. Nothing means a file.
_lab_choices() {
    local lab=$1 command=${2-} word last='' number='' help wanted
    shift
    if [ $# = 0 ]; then
        "$lab" --help | awk '/^  [a-z]/ { print $1 } END { print "--help\n--version" }'
        return
    fi
    for word in "$@"; do
        case $last/$word in -*/*) ;; */[0-9] | */[0-9][0-9]) number=${number:-$word} ;; esac
        last=$word
    done
    help=$("$lab" "$command" --help) || return
    case $last in
    --cpu) "$lab" predict --cpu list | tr -s ' ,' '\n' | grep -v ':$' ;;
    --variant)
        [ ${#number} != 1 ] || number=0$number
        "${lab%tools/lab}./bin/$number" --describe | sed -n 's/^variants: //p' | tr ' ' '\n'
        ;;
    *)
        # What the help shows after the last word, such as NN, FILE or local|srun.
        wanted=$(printf '%s\n' "$help" | sed -n -e "1s/^usage: tools\/lab $command \([^ ]*\).*/$command \1/p" \
            -e 's/^  \(-[^ ]* [^ ][^ ]*\).*/\1/p' | LAST=$last awk '$1 == ENVIRON["LAST"] { print $2 }')
        case $wanted in
        NN | NN\|* | \[NN\]) _lab_numbers "$lab" ;;
        [[:lower:]]*\|*) printf '%s\n' "$wanted" | tr '|' '\n' ;;
        esac
        case $last:$wanted in -*:?*) return 0 ;; esac
        printf '%s\n  --help\n' "$help" | awk '/^  --?[a-z]/ { print $1 }' | sort -u
        ;;
    esac
}

_lab_numbers() {
    find "${1%tools/lab}./labs" -maxdepth 1 -name '[0-9][0-9]-*' | sed 's|.*/\(..\)-.*|\1|' | sort
}

# _lab_matches CURRENT PROGRAM WORD...: flags are offered only after a dash, so that files are too.
_lab_matches() {
    local current=$1 program=$2
    shift 2
    # shellcheck disable=SC2088 # The shell has not expanded a word that is being completed.
    case $program in '~/'*) program=$HOME/${program#'~/'} ;; esac
    case $program in tools/lab | */tools/lab) ;; *) return 0 ;; esac
    _lab_choices "$program" "$@" 2>/dev/null </dev/null |
        START=$current awk 'BEGIN { start = ENVIRON["START"] }
            NF && substr($0, 1, length(start)) == start && (start != "" || !/^-/)'
}

if [ -n "${ZSH_VERSION-}" ]; then
    # In eval, as bash cannot parse it.
    # shellcheck disable=SC2016
    eval '_lab_complete() {
        local -a found
        found=(${(f)"$(_lab_matches "$PREFIX" "${(@Q)words[1,CURRENT-1]}")"})
        if (($#found)); then compadd -a found; else _files; fi
    }
    (($+functions[compdef])) || { autoload -Uz compinit && compinit; }
    compdef _lab_complete lab'
else
    _lab_complete() {
        local choice
        COMPREPLY=()
        while read -r choice; do
            COMPREPLY+=("$choice")
        done < <(_lab_matches "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[@]:0:COMP_CWORD}")
    }
    complete -o default -F _lab_complete lab
fi
