# shellcheck shell=bash disable=SC2016,SC2034,SC2059,SC2128,SC2154
# The runner's side of a shell; state.py writes the statements. Frames (frames.py) leave by
# descriptor 253. Bash reads its input a byte at a time, hence the short names in each message.

# All that a plain statement needs. `_p` follows it, and tells the runner how it went.
doc_greet() {
    exec 2>&1 253>&1
    shopt -s expand_aliases
    BASH_ARGV0=bash # so that its messages read the same wherever it is installed
}
_p() {
    doc_result=$? doc_word=$_ doc_failed=''
    builtin printf '\0%s\0' "${doc_key}D$doc_level,$$,,,$BASH_LINENO,$doc_result," >&253
}

# What any other statement needs.
doc_set_up() {
    doc_flags='' doc_status='' doc_busy=''
    # A statement runs in a loop of one round, so that it can be abandoned and the shell lives on.
    doc_stop='doc_pause; break 999'
    # Follows every statement in the same `eval`, so it runs only if the statement was whole.
    _k='{ doc_status=$? doc_word=$_; [[ $- != *[emvx]* ]] || doc_pause; } 2>&-'
    doc_watch
}
# The page's own options are off between its statements.
doc_pause() {
    doc_flags=$doc_flags${-//[^emvx]/}
    set +emvx
    [[ -n $doc_busy ]] || return 0
    kill "$doc_busy" || : # Python, in the middle of a block that is given up
    doc_busy='' doc_program=''
}
# Restores them, and `$?` from its first argument. Its last argument becomes `$_`.
doc_resume() {
    local flags=$doc_flags
    doc_flags=''
    [[ -z $flags ]] || set "-$flags"
    return "$1"
}
# Ends a statement: tells the runner how it went, and resets the variables for the next.
_d() {
    ${doc_after_each-}
    builtin printf '\0%s\0' "${doc_key}D$doc_level,$$,${!-},$doc_flags,${BASH_LINENO[0]},$doc_status,$doc_met" >&253
    doc_status='' doc_failed='' doc_allowed='' doc_met='' doc_why='' doc_where=''
}

# A failure of the statement; of a subshell, which may yet be handled; and one whose status is lost.
doc_report() {
    builtin printf '\0%s\0' "${doc_key}F$1,$2,$3" >&253
}
doc_note() {
    builtin printf '\0%s\0' "${doc_key}N$1,$2,$3" >&253
}
# No signal goes to the shell: one in mid-expansion could leave bash skipping commands. A server
# has no descriptor 253, so it leaves the telling to the shell.
doc_dropped() {
    builtin printf '\0%s\0' "${doc_key}U${doc_level-},$1,$2,$3" >&253 || doc_post "doc_dropped $1 $2 '$3'"
} 2>/dev/null
doc_unchecked() {
    builtin printf '\0%s\0' "${doc_key}X0,$1,$2" >&253 || doc_post "doc_unchecked $1 '$2'"
} 2>/dev/null

# Tells the runner of each variable that may be a secret, and of each small file with no space in
# it; secrets.py decides. `${!A@}` and its kin list the names, with no subshell for `compgen`.
doc_secrets() {
    local - doc_name doc_text
    set +xu
    eval "set -- $doc_secret_files"
    for doc_name; do
        [[ ! -f $doc_name ]] || IFS='' read -r -N 8192 doc_text <"$doc_name" ||
            [[ $doc_text = *' '* ]] || doc_tell SECRET "$doc_text"
    done
    eval "set -- $doc_every_name"
    for doc_name; do
        case ${doc_name^^} in
        DOC_* | *PATH | RANDOM) ;;
        *TOKEN* | *PASS* | *SECRET* | *CRED* | *KEY* | *PAT* | *_PW* | *AUTH* | *JWT* | *BEARER | *COOKIE)
            doc_tell "$doc_name" "${!doc_name}" ;;
        *) [[ ${!doc_name} != *://*@* ]] || doc_tell "$doc_name" "${!doc_name}" ;;
        esac
    done
} 2>/dev/null
printf -v doc_every_name '"${!%s@}" ' {A..Z} {a..z} _
# Ends a `$(...)` whose output, now in doc_text, is a secret. With no NAME, it is NAME=value pairs.
doc_secret() { # [NAME]
    local status=$?
    doc_tell "${1-}" "$doc_text"
    builtin printf %s "$doc_text"
    return "$status"
} 2>/dev/null
# A server has only its log to write to.
doc_tell() { # NAME VALUE
    builtin printf '\0%s\0' "${doc_key}V$1=$2" >&253 || builtin printf '\0%s\0' "${doc_key}V$1=$2" >&254 || :
} 2>/dev/null

# Sends its input as the answer to a query. A first character of `+` means that the line goes on.
doc_answer() {
    local LC_ALL=C line mark
    while IFS='' read -r -n 2000 line || [[ -n $line ]]; do
        if ((${#line} < 2000)); then mark=.; else mark=+; fi
        builtin printf '\0%s\0' "${doc_key}A$mark$line" >&253
    done
} 2>/dev/null

# Gives the next statement a keyboard: a pipe on descriptor 252, which a feeder writes to at the
# runner's word (following.py). The feeder starts from a subshell, so that `$!` and the list of jobs
# stay the page's. Descriptor 251 closes when the feeder ends. It opens 241 once it carries steps.
doc_keyboard() {
    { doc_feeder=$(exec 250< <(doc_feed <&240) && IFS='' read -r -u 250 line && echo "$line"); } 240<&0
    exec 252<"/proc/$doc_feeder/fd/252" 251<"/proc/$doc_feeder/fd/251"
}
# Bash may not read on until the feeder has stopped reading the same input.
doc_keyboard_away() {
    local LC_ALL=C
    until read -r -t 0.1 -u 251 || (($? == 1)); do
        # It may be stuck, writing steps for a shell that has ended. A probe must stay unread.
        [[ ! -e /proc/$doc_feeder/fd/241 ]] || read -r -N 9999999 -t 0.1 -u 252 || :
    done
    exec 251<&- 252<&-
} 2>/dev/null
doc_feed() {
    local LC_ALL=C message has_probed='' IFS=' '
    trap '' TERM INT HUP
    exec 254>&- 251>&1 252<> <(:)
    echo "$BASHPID"
    while IFS='' read -r message && [[ -e /proc/$$ ]]; do
        # shellcheck disable=SC2086
        case $message in
        '#d'*) exec 241</dev/null && builtin printf %b "${message:2}" >&252 ;;
        '#p'*) read -r -t 0 -u 252 || { builtin printf "${message:2}" >&252 && has_probed=1; } ;;
        '#?')
            read -r -t 0 -u 252 && message='' || message=$has_probed
            builtin printf '\0%s\0' "${doc_key}R$message" >&253
            ;;
        '#l') read -r -t 0 -u 252 || doc_list_readers ;;
        '#e') exec 252<&- ;;
        '#s'*) doc_signal ${message:2} ;;
        '#q') break ;;
        esac
    done
} 2>/dev/null
# Tells the runner of each process of the statement: `r` if it plainly reads the keyboard, `w` if it
# waits for something that may be the keyboard, or `-`. Its command line follows.
doc_list_readers() {
    local pid state waits_in word words found children threads running own=''
    while IFS='' read -r -d '' word; do own+=$'\37'$word; done </proc/self/cmdline
    doc_find_processes "$$" new
    for pid in "${found[@]}"; do
        waits_in='' words='' state=w
        read -r waits_in <"/proc/$pid/wchan" || :
        while IFS='' read -r -d '' word; do words+=$'\37'$word; done <"/proc/$pid/cmdline" || continue
        if [[ -r /proc/$pid/fd/0 && ! /proc/$pid/fd/0 -ef /proc/self/fd/252 ]]; then
            state=-
        elif [[ $waits_in = *pipe_read || $waits_in = pipe_wait ]]; then
            [[ ${threads[pid]-1} != 1 ]] || state=r
            [[ -z ${children[pid]-} ]] || state=- # as for a `$(...)`
        elif [[ $waits_in =~ do_wait|sleep$|suspend|pipe_write || ${running[pid]-} ]]; then
            state=-
        fi
        # The scenario's own shell reads only for the page, unless `exec` has replaced it.
        [[ $pid != "$$" || $words != "$own" ]] || words=''
        builtin printf '\0%s\0' "${doc_key}P$state${words::2000}" >&253
    done
    builtin printf '\0%s\0' "${doc_key}P" >&253
}
# Stops the statement in a shell that the runner cannot signal: in a container, remote, or another
# user's. With WAIT, it stops the shell's jobs too, and waits up to that many seconds for them.
doc_signal() { # SIGNAL [WAIT]
    local line pid end=$((SECONDS + ${2-0})) found children threads running
    if (($# > 1)); then doc_find_processes "$$"; else doc_find_processes "$$" new && kill -URG "$$"; fi
    kill "-$1" "${found[@]:1}" || :
    for pid in "${found[@]:1}"; do
        while ((SECONDS < end)) && read -r line <"/proc/$pid/stat" && [[ ${line##*) } != Z* ]]; do
            command -p sleep 0.1
        done
    done
} 2>/dev/null

# Servers write to descriptor 254. A shell that has not inherited the runner's pipe uses a file.
doc_open_log() {
    local file
    if { : >&254; } 2>/dev/null; then return; fi
    file=$(command -p mktemp || command -p mktemp -p /dev/shm) || return
    # shellcheck disable=SC2094
    exec 254>>"$file" 249<"$file"
    command -p rm "$file"
}
doc_send_log() {
    { : <&249; } 2>/dev/null || return 0
    builtin printf '\0%s\0' "${doc_key}S1" >&253
    command -p cat <&249 >&253
    builtin printf '\0%s\0' "${doc_key}S" >&253
}
