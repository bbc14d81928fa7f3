# Completion for relievo-cli. Commands, options and names all come from the program's own help.

_relievo_cli_section() {
    LC_ALL=C.UTF-8 LANGUAGE='' "$1" --help | sed -n "/^$2/,/^\$/p" | tail -n +2
}

_relievo_cli() {
    local word=$2 before=$3 choices=
    if ((COMP_CWORD == 1)); then
        choices=$(_relievo_cli_section "$1" Commands | awk '$1 == "relievo-cli" {print $2}')
    elif [[ $before == --method ]]; then
        choices=$(_relievo_cli_section "$1" Methods | awk '{print $1}')
    elif [[ $before == --format ]]; then
        choices=$(_relievo_cli_section "$1" Formats | awk '{print $1}')
    elif [[ $before == --set ]]; then
        choices=$("$1" parameters | sed -n 's/^- .\([^=]*=\).*/\1/p')
        compopt -o nospace 2>/dev/null
    elif [[ $before == --for ]]; then
        choices='headset vision-pro television glasses youtube looking-glass compositor'
    elif [[ $before == --effort ]]; then
        choices='draft standard best'
    elif [[ $before == --depth-is ]]; then
        choices='distance nearness'
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE '^ +(-., )?--[a-z-]+' | grep -o -- '--.*')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _relievo_cli relievo-cli
