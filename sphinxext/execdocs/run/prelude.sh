# shellcheck shell=bash disable=SC2016,SC2034,SC2154
# Sent once to each shell. The runner then sets __execdocs_code and evaluates __execdocs_run for
# every command. Nothing here depends on what a page may change: PATH, IFS, options, or
# standard output. Frames (frames.py) leave by descriptor 253.
exec 2>&1 253>&1
shopt -s expand_aliases
__execdocs_flags='' __execdocs_word='' __execdocs_offset='' __execdocs_status=()

# Commands run at the top level, where `declare` is global. The loop is there to be left.
__execdocs_run='for __execdocs_once in 1; do eval "$__execdocs_code" </dev/null; done'
__execdocs_keep='{ __execdocs_status=("$?" "${PIPESTATUS[@]}") __execdocs_word=$_; __execdocs_pause; } 2>/dev/null'

# A failure inside a loop or an `if` stops the command, as under `set -e`, but the shell lives.
trap '{ __execdocs_failed "$?" "$LINENO" && break 999; } 2>/dev/null' ERR
trap '{ __execdocs_abort; break 999; } 2>/dev/null' URG

__execdocs_failed() {
    # Functions and sourced files answer for themselves, through their status.
    [[ ${#BASH_SOURCE[@]} -le 1 && $BASH_SUBSHELL = 0 ]] || return
    __execdocs_status=("$1")
    __execdocs_offset=${__execdocs_offset:-$(($2 - __execdocs_top - 1))}
    __execdocs_pause
}

__execdocs_abort() {
    [[ -z ${__execdocs_in_python-} ]] || kill "$__execdocs_python" || :
}

# The page's own options are off between its commands.
__execdocs_pause() {
    __execdocs_flags=$__execdocs_flags${-//[^evx]/}
    set +evx
}

# Restores them, and `$?` from its first argument. Its last argument becomes `$_`.
__execdocs_resume() {
    local flags=$__execdocs_flags
    __execdocs_flags=''
    [[ -z $flags ]] || set "-$flags"
    return "$1"
}

__execdocs_done() {
    local IFS=' '
    __execdocs_pause
    builtin printf '\0%sD%s\0' "$__execdocs_key" \
        "$$,${!-},$__execdocs_offset,${__execdocs_status[*]-}" >&253
    __execdocs_offset='' __execdocs_status=()
}

# Sends its input as frames of kind $1. A first character of `+` means that the line goes on.
__execdocs_relay() {
    set +evx
    trap '' TERM # a server's last words belong in the log
    local LC_ALL=C line mark
    while IFS='' read -r -n 2000 line || [[ -n $line ]]; do
        if ((${#line} < 2000)); then mark=.; else mark=+; fi
        builtin printf '\0%s%s\0' "$__execdocs_key" "$1$mark$line" >&253
    done
} 2>/dev/null
