# shellcheck shell=bash disable=SC2016,SC2034,SC2154
# Sent once to each shell; shell.py sends the commands. Nothing here depends on what a page may
# change: PATH, IFS, options, or standard output. Frames (frames.py) leave by descriptor 253.
exec 2>&1 253>&1
shopt -s expand_aliases
BASH_ARGV0=bash # so that its messages read the same wherever it is installed
__execdocs_flags='' __execdocs_word='' __execdocs_offset='' __execdocs_top=0 __execdocs_status=()

# Follows every command, in the same `eval`: PIPESTATUS does not outlast that.
_xk='{ __execdocs_status=("$?" "${PIPESTATUS[@]}") __execdocs_word=$_
[[ $- != *[evx]* ]] || __execdocs_pause; } 2>&-'

# Each command runs in a loop of one round, so that these can abandon it and the shell lives on.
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
    __execdocs_pause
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

# Reports that a command is done. Bash reads its input a byte at a time, hence the short names.
_xd() {
    builtin printf '%b,' "\\0000${__execdocs_key}D" "$$" "${!-}" "$__execdocs_flags" \
        "$__execdocs_offset" "${__execdocs_status[@]}" '\0\c' >&253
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
