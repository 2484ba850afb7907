# shellcheck shell=bash disable=SC2034,SC2154
# Runs a Python block in the one interpreter that a shell's blocks share.
# Usage: execdocs_python LANGUAGE FILE LINE CODE
execdocs_python() {
    local IFS=$' \n' program name status line
    program=$(command -v python3 || command -v python) || {
        echo "python3: command not found" >&2
        return 127
    }
    # Activating a virtual environment calls for that environment's interpreter.
    if [[ $program != "${__execdocs_program-}" || -z ${__execdocs_PID-} ]]; then
        [[ -z ${__execdocs_PID-} ]] || kill "$__execdocs_PID"
        {
            coproc __execdocs {
                exec "$program" -u -c "$__execdocs_interpreter" 3<&0 4>&1 </dev/null >&5 2>&6
            }
        } 5>&1 6>&2 2>/dev/null
        __execdocs_python=$! __execdocs_program=$program
        disown
    fi
    local __execdocs_in_python=1
    {
        printf '%s\0' "$@" "$PWD"
        for name in $(compgen -e); do printf '%s=%s\0' "$name" "${!name-}"; done
        printf '\0'
    } >&"${__execdocs[1]}"
    read -r status line <&"${__execdocs[0]}" || {
        echo "The Python interpreter ended." >&2
        unset __execdocs_program
        return 1
    }
    __execdocs_offset=${line:+$((line - $3))}
    return "$status"
}
