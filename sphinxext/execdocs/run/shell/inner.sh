# shellcheck shell=sh disable=SC2059,SC2154
# Helpers for code that a page hands to another shell (inner_guards.py). They are put on one line,
# in front of that code, so each line here is a whole command or ends in `{` or `do`. Programs on
# the way may rewrite them: `sudo -i` expands a variable that has no braces, and `xargs -I`
# replaces its mark, so they have neither such a variable nor a percent sign.

# Makes descriptor 7 an empty mailbox: a here-document, to which subshells can append. Bash 5.0
# makes it read-only.
doc_in_open() {
    eval "$(printf 'exec 7<<_\n\n_')"
    read -r doc_in_posted <&7
    [ -w /proc/self/fd/7 ] || chmod u+w /proc/self/fd/7
}
# Has the first status that was posted, or else that of the command before it.
doc_in_read() {
    set -- $?
    ! read -r doc_in_posted <&7 || return "${doc_in_posted}"
    return "${1}"
}

# Posts the status of the command before it, if that is above the argument. Status 141 only says
# that its reader had stopped reading. With no way to post, it ends the whole shell.
doc_in_post() {
    set -- $? "${1}"
    [ "${1}" -le "${2}" ] || [ "${1}" = 141 ] || echo "${1}" >>/proc/self/fd/7 || kill "${$}"
    return "${1}"
}

# After a failure in a part that writes to a pipe. It does not count if the pipe has been closed.
doc_in_cut() {
    set -- $?
    ! (echo) 2>/dev/null || (exit "${1}") || doc_in_post 0
    return "${1}"
}

# After a part that may have stopped reading. The pipe stays open for a writer that is nearly done.
doc_in_drain() {
    set -- $?
    timeout 5 head -c 262144 >/dev/null 2>&1 || :
    return "${1}"
}

# Succeeds after a function that ended with a false condition, and in a trap, whose job is to tidy
# up. Even there, a program that cannot be run ends the shell.
doc_in_excused() {
    set -- $?
    case ${doc_in_tidying-}:${1} in 1:12[67]) exit "${1}" ;; 1:* | :141) return 0 ;; esac
    return "${1}"
}

# After a try of the loop that has this number, and after that loop, which fails if its last try did.
doc_in_try() {
    eval "doc_in_try${1}=$?; return $?"
}
doc_in_tried() {
    eval "set -- $? \${doc_in_try${1}-0}; doc_in_try${1}=0"
    [ "${2}" = 0 ] || return "${2}"
    return "${1}"
}

# Opens descriptors 5 and 6 for frames (frames.py). Out of reach of the runner's pipe, they are the
# shell's two outputs, since either may overtake the other, if those are `free`.
doc_in_channel() {
    doc_in_key=${1}
    if [ "${2}" = free ]; then exec 5>&1 6>&2; else exec 5>/dev/null 6>&5; fi
    ! { [ -p /proc/self/fd/253 ] && [ -w /proc/self/fd/253 ]; } || exec 5>/proc/self/fd/253 6>&5
}
# As doc_secret and doc_secrets in runner.sh. An engine may keep a log of what passes through it,
# so the runner gets only a digest of each word, by which it knows the word if that is printed.
doc_in_secret() {
    set -- $? "${1-}"
    (doc_in_tell "${2}") 2>/dev/null
    printf "$(printf '\045s')" "${doc_text}"
    return "${1}"
}
doc_in_secrets() {
    set +x
    for doc_in_name in $(set | sed -n 's/^\([A-Za-z0-9_]*\)=.*/\1/p' | grep -iE 'TOKEN|PASS|SECRET|CRED|KEY|PAT$|PAT_|_PW|AUTH|JWT|BEARER|COOKIE' | grep -v ^doc_); do
        eval "doc_text=\${${doc_in_name}-}"
        doc_in_tell "${doc_in_name}"
    done
} 2>/dev/null
doc_in_tell() {
    set -f +e
    doc_in_format=$(printf '\045s')
    for doc_in_word in ${doc_text}; do
        doc_in_name=${1}
        [ -n "${1}" ] || doc_in_name=$(echo "${doc_in_word}" | cut -d= -f1) doc_in_word=${doc_in_word#*=}
        doc_in_sum="$(printf "${doc_in_format}" "${doc_in_word}" | wc -c) $(printf "${doc_in_format}" "${doc_in_word}" | sha256sum)"
        printf "\000${doc_in_format}\000" "${doc_in_key}H${doc_in_name} ${doc_in_sum}" >&5
        printf "\000${doc_in_format}\000" "${doc_in_key}H${doc_in_name} ${doc_in_sum}" >&6
    done
}

# Notes the job that has just started.
doc_in_started() {
    doc_in_own_jobs
    doc_in_jobs="${doc_in_jobs} $!"
}

# A subshell inherits the list of jobs, but cannot wait for them.
doc_in_own_jobs() {
    read -r doc_in_self doc_in_rest </proc/self/stat || :
    [ "${doc_in_self}" = "${doc_in_owner-none}" ] || doc_in_jobs=''
    doc_in_owner=${doc_in_self}
}

# `wait`, but every job's status counts, unless the page has stopped the job.
doc_in_wait() {
    doc_in_own_jobs
    doc_in_status=0 doc_in_left=''
    for doc_in_job in ${doc_in_jobs}; do
        case " $* " in "  ") wait "${doc_in_job}" || doc_in_status=$? ;; *" ${doc_in_job} "*) ;; *) doc_in_left="${doc_in_left} ${doc_in_job}" ;; esac
    done
    doc_in_jobs=${doc_in_left}
    wait "$@" || doc_in_status=$?
    case ${doc_in_stopped-}:${doc_in_status} in 1:129 | 1:130 | 1:137 | 1:143) return 0 ;; esac
    return "${doc_in_status}"
}

# Runs a command such as `kill`. A job that has failed by then is not forgiven.
doc_in_stopping() {
    doc_in_own_jobs
    for doc_in_job in ${doc_in_jobs}; do
        kill -0 "${doc_in_job}" 2>/dev/null || wait "${doc_in_job}" || exit $?
    done
    doc_in_jobs='' doc_in_stopped=1
    "$@"
}
