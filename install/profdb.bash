# shellcheck shell=bash
# Bash completion for profdb. It asks the program for its commands, options and runs.

# Names come from a warehouse, so they are compared and quoted, and never expanded.
_profdb_offer() {
    local word
    while IFS= read -r word; do
        [[ $word == "$1"* ]] && printf -v word %q "$word" && COMPREPLY+=("$word")
    done
}

_profdb() {
    local program=$1 current=$2 previous=$3 command='' database=() choices i
    COMPREPLY=()
    for ((i = 1; i < COMP_CWORD; i++)); do
        if [[ ${COMP_WORDS[i]} == --db ]]; then
            [[ ${COMP_WORDS[i + 1]} == = ]] && ((i++))
            database=(--db "${COMP_WORDS[++i]}")
        elif [[ -z $command && ${COMP_WORDS[i]} != -* ]]; then
            command=${COMP_WORDS[i]}
        fi
    done
    [[ $previous == --db ]] && return

    if [[ -z $command && $current == -* ]]; then
        _profdb_offer "$current" < <(printf '%s\n' --db --help --version)
    elif [[ -z $command || $command == help ]]; then
        _profdb_offer "$current" < <("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    elif [[ $current == -* ]]; then
        _profdb_offer "$current" < <("$program" "$command" --help 2>/dev/null |
            sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    elif [[ $previous == --* ]] && choices=$("$program" "$command" --help 2>/dev/null |
        grep -oP -- "^  \\Q$previous\\E \\K[a-z]+(\\|[a-z]+)+"); then
        _profdb_offer "$current" <<<"${choices//|/$'\n'}"
    elif [[ $command != @(ingest|merge|backup|dump|sql) && $previous != @(-o|--output|--source) ]]; then
        _profdb_offer "$current" < <(PROFDB_TIMEOUT=0 "$program" "${database[@]}" sql --format csv \
            "SELECT 'latest' UNION SELECT name FROM runs" 2>/dev/null | tail -n +2)
    fi
}

complete -o default -F _profdb profdb
