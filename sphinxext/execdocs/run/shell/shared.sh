# shellcheck shell=bash disable=SC2034,SC2154
# What counts as a failure, for the runner and for downloaded scripts alike. A paragraph is sent
# only where a function of it is named, so none may hold a blank line. A page may have changed
# PATH, IFS and any option.

# Makes any failure stop the step, in functions, loops and subshells too.
doc_watch() {
    set -E
    # shellcheck disable=SC2064
    trap "$doc_trap" ERR
    trap '{ doc_fail 1 0 "a command substitution failed" || eval "$doc_unwind"; } 2>/dev/null' URG
}
doc_failed='' doc_allowed='' doc_met='' doc_why='' doc_where='' doc_own=' ' doc_page_trap=''
doc_asking='' doc_errexit=''
# shellcheck disable=SC2016
doc_trap='{ doc_error "$?" "$LINENO" "${PIPESTATUS[@]}" || eval "$doc_unwind"; } 2>/dev/null'
# shellcheck disable=SC2016
doc_unwind='((BASH_SUBSHELL == 0)) && doc_can_return || exit "$doc_failed"
case ${FUNCNAME-} in "") eval "$doc_stop" ;; doc_retry) ;; *) return "$doc_failed" ;; esac'
# After a `return` out of `time`, bash crashes on `exit`. An `eval` around the call prevents that,
# and the runner and a script's retries have one.
doc_can_return() {
    [[ -z ${doc_title-} || -n ${doc_left-} || $(declare -f "${FUNCNAME[1]-}") != *' time '* ]]
}
doc_error() { # STATUS LINE PIPESTATUS...
    local status=$1 line=${doc_where:-$2} why=$doc_why source=${BASH_SOURCE[1]-${BASH_SOURCE[0]}} each
    [[ -z $doc_asking ]] || { doc_asking='' && return 0; }
    [[ ${FUNCNAME[1]-} != doc_* ]] || return 0
    if [[ $source != "${BASH_SOURCE[0]}" ]]; then
        # A sourced file answers for itself, through its status, unless the page wrote it.
        [[ $doc_own = *" ${source##*/} "* ]] || return 0
        line=0
    fi
    doc_why='' doc_where=''
    if ((status == 141 && $# > 3)); then # a pipeline was cut short: judged right after this
        [[ $- != *e* ]] || { set +e && doc_errexit=1; }
        return 0
    fi
    for each in "${@:3}"; do ((each != 126 && each != 127)) || status=$each; done
    [[ -z $doc_page_trap ]] || (eval "$doc_page_trap") || :
    if [[ $status = "$doc_allowed" && -z $why ]] && ((BASH_SUBSHELL == 0)); then
        doc_met=1
        return 0
    fi
    doc_fail "$status" "$line" "${why:-exit status $status${doc_allowed:+, but the page says $doc_allowed}}"
}
doc_fail() { # STATUS LINE PROBLEM
    if ((BASH_SUBSHELL)); then doc_note "$@"; elif [[ -z $doc_failed ]]; then doc_report "$@"; fi
    doc_failed=$1
    return 1
}

# `a; doc_ok && b` means `a && b`, except that a failure of `a` counts.
doc_ok() {
    return "$?"
} 2>/dev/null

# Has the status of the first part of the pipeline before it to fail. Status 141 is a part that
# stopped reading, as `head` does, and so cut off the part before it.
doc_piped() {
    local statuses=("${PIPESTATUS[@]}") part status is_cut=0 failure=0
    [[ -z $doc_errexit ]] || { set -e && doc_errexit=''; }
    for ((part = ${#statuses[@]} - 1; part >= 0; part--)); do
        status=${statuses[part]}
        if ((status == 0 || status == 141)); then
            is_cut=$status
        elif ((!is_cut || status == 126 || status == 127)); then
            failure=$status
        fi
    done
    return "$failure"
} 2>/dev/null

# After `! ...`: the last part must have said no, and not for an error. Each argument is the highest
# status that is an answer from one part.
doc_negated() {
    local statuses=("${PIPESTATUS[@]}") status
    for status in "${statuses[@]}"; do
        ((status <= ${1-125} || status == 141)) || return "$status"
        shift || :
    done
    ((status))
} 2>/dev/null

# A function that the page exports may call these.
doc_export() {
    local IFS=$'\n'
    # shellcheck disable=SC2046
    export -f $(compgen -A function doc_) && export doc_key
}

# After a pipeline that is a condition: fails only if one of its programs could not be run.
doc_all_found() {
    for doc_each in "${PIPESTATUS[@]}"; do ((doc_each != 126 && doc_each != 127)) || return "$doc_each"; done
} 2>/dev/null

# Has this shell or subshell run code as it ends: a look at its jobs (turn 0), the page's own trap
# (1), and its verdict (2). Kept by process, since a job that is signalled as it starts still has
# its parent's trap.
doc_at_exit() { # TURN CODE
    doc_exits[3 * BASHPID + $1]=$2
    trap 'doc_exit=$? doc_new_exit=
for doc_turn in 0 1 2; do eval "${doc_exits[3 * BASHPID + doc_turn]-}"; done
[[ -z $doc_new_exit ]] || exit "$doc_new_exit"' EXIT
}

# For a part of a pipeline: ends with 141 if the part before it still has more to say.
doc_reader() {
    # shellcheck disable=SC2016
    doc_at_exit 2 'doc_reader_ends "$doc_exit"'
} 2>/dev/null
doc_reader_ends() {
    local LC_ALL=C more=0
    if read -r -d '' -n 1 -t 5; then read -r -N 262144 -t 1 && more=1 || more=$(($? > 128)); fi
    exit "$(($1 && $1 != 141 ? $1 : more ? 141 : 0))"
} 2>/dev/null

# For a $(...) whose status bash would drop. Statuses up to the argument are answers, not failures.
doc_checked() {
    doc_at_exit 2 "doc_checked_ends \$doc_exit ${1-0} ${BASH_LINENO[0]}"
} 2>/dev/null
doc_checked_ends() {
    [[ $1 -gt $2 && $1 != 141 && $1 != "$doc_allowed" ]] || return 0
    doc_dropped "$1" "$3" "exit status $1 in a command substitution"
} 2>/dev/null

# For a test in a function that did not hold: false to an `if` that asks, and otherwise no failure.
doc_declined() {
    local options=$-
    set +e
    doc_asking=1
    false
    [[ $options != *e* ]] || set -e
    [[ -z $doc_asking ]] || { doc_asking='' && return 1; }
} 2>/dev/null

# After code that may have set a trap: keeps that trap, and goes on watching.
doc_rewatch() {
    local status=$? current
    eval "current=($(trap -p ERR))"
    [[ ${current[2]-} = "$doc_trap" ]] || doc_page_trap=${current[2]-}
    doc_watch
    if [[ -n ${doc_title-} ]] || ((BASH_SUBSHELL)); then # these may have our EXIT trap too
        eval "current=($(trap -p EXIT))"
        [[ ${current[2]-} = *doc_exits* ]] ||
            doc_at_exit 1 "${current[2]:+(exit \$doc_exit) && :; ${current[2]}}"
    fi
    return "$status"
} 2>/dev/null

# Prints a start-up file so that it does what it would at a prompt. Many return early otherwise.
doc_as_interactive() {
    local line sourcing='^(.*(^|[ ;])(\.|source) +)([^ ;]*bashrc"?)(.*)'
    [[ -r $1 ]] || { printf 'cat %q; return\n' "$1" && return; }
    # shellcheck disable=SC2016
    echo 'PS1=${PS1:-$ }'
    while IFS='' read -r line || [[ -n $line ]]; do
        [[ ! $line =~ $sourcing ]] ||
            line="${BASH_REMATCH[1]}<(doc_as_interactive ${BASH_REMATCH[4]})${BASH_REMATCH[5]}"
        printf '%s\n' "${line//\$-/\$-i}"
    done <"$1"
    echo :
} 2>/dev/null

# Notes the job that has just started, so that its failure is not lost. A server is never awaited.
doc_started() { # [server]
    doc_jobs[$!]=${BASH_LINENO[0]} doc_kinds[$!]=${1-job} doc_owners[$!]=$BASHPID doc_newest=$SECONDS
    ((BASH_SUBSHELL == 0)) || doc_at_exit 0 doc_leaves_jobs
} 2>/dev/null
doc_jobs=() doc_kinds=() doc_owners=() doc_texts=() doc_stopped=() doc_aimed_at=() doc_newest=-9
doc_reap() { # PID
    local status=0 line=${doc_jobs[$1]-}
    wait "$1" 2>/dev/null || status=$?
    unset "doc_jobs[$1]"
    [[ $status != 0 && -z ${doc_stopped[$1]-} ]] || return 0
    [[ ${doc_aimed_at[$1]-} != *" $status "* ]] || return 0
    doc_lost[$1]=1 doc_where=$line doc_why="the ${doc_kinds[$1]-job} exited with status $status"
    return "$status"
}
# Fails if a job has. With an argument, a job that has only just started first gets a second.
doc_check_jobs() {
    local job
    [[ $# = 0 || ${#doc_jobs[@]} = 0 ]] || ((SECONDS > doc_newest + 1)) || command -p sleep 1
    for job in "${!doc_jobs[@]}"; do
        # In a trap, a bare `return` would give the status from before the trap.
        [[ -e /proc/$job || ${doc_owners[job]} != "$BASHPID" ]] || doc_reap "$job" || return "$?"
    done
} 2>/dev/null
# A subshell need not wait for its jobs, so it has a last look at them.
doc_leaves_jobs() {
    doc_check_jobs settle || doc_fail "$?" "$doc_where" "$doc_why" || doc_exit=$doc_failed doc_new_exit=$doc_failed
} 2>/dev/null

# Around a command with `>(...)`, for which bash does not wait. That inherits a pipe, and so closes
# it by ending. These nest, so each has a pipe of its own.
doc_feeds() {
    local writer reader
    exec {writer}<> <(:)
    exec {reader}<"/proc/self/fd/$writer"
    doc_writers+=("$writer") doc_readers+=("$reader")
} 2>/dev/null
doc_fed() { # SECONDS
    local status=$? line writer=${doc_writers[-1]} reader=${doc_readers[-1]}
    unset 'doc_writers[-1]' 'doc_readers[-1]'
    exec {writer}>&-
    read -r -t "$1" -u "$reader" line || :
    exec {reader}<&-
    return "$status"
} 2>/dev/null

# `wait`, but every job's status counts.
doc_wait() {
    local job status=0
    if [[ $# = 0 ]]; then
        for job in "${!doc_jobs[@]}"; do
            [[ ${doc_kinds[job]} = server || ${doc_owners[job]} != "$BASHPID" ]] || set -- "$@" "$job"
        done
        [[ ${doc_kinds[*]} != *server* ]] || (($#)) || return 0
        (($#)) || { wait && return; }
    fi
    [[ $1 != -* ]] || { wait "$@"; return; }
    for job; do
        [[ $job != %* ]] || job=$(jobs -p "$job") || return
        doc_reap "$job" || status=$?
    done
    return "$status"
}

# Runs a command such as `kill`. A job that the page stops has not failed, however it then ends.
doc_stopping() {
    local line word job='' texts=() is_known='' signals=' 129 130 143 ' IFS=$' \n'
    # Reported at once, since `kill ... || true` forgives only the kill.
    doc_check_jobs || doc_fail "$?" "$doc_where" "$doc_why" || return "$doc_failed"
    while read -r line; do
        [[ ! $line =~ ^\[([0-9]+)\][-+\ ]*([0-9]+) ]] || job=${BASH_REMATCH[2]} line="%${BASH_REMATCH[1]} $line"
        [[ -z $job ]] || texts[job]+=" $line -$job "
    done <<<"$(jobs -l)"
    for job in "${!doc_jobs[@]}"; do
        line="${texts[job]-} ${doc_texts[job]-} $(command -p tr '\0' ' ' 2>/dev/null <"/proc/$job/cmdline" || :)"
        for word in "${@:2}"; do
            case $word in
            %[0-9]*) [[ $line = *" $word "* ]] || continue ;;
            %*) ;;
            docker | podman | stop | kill | rm) continue ;;
            *[!0-9-]*) [[ $word != -* && $line =~ $word ]] || continue ;;
            *) [[ ${word#-} = "$job" ]] || continue ;;
            esac
            doc_stopped[job]=1 is_known=1
        done
    done
    # If it names none of them, any job that runs now may end by its signal.
    [[ ! $* =~ -9|KILL|fuser|docker|podman ]] || signals+='137 '
    [[ -n $is_known ]] || for job in "${!doc_jobs[@]}"; do doc_aimed_at[job]+=$signals; done
    "$@"
}
alias doc_stopping='doc_stopping ' # so that the next word may be an alias too

# Runs `docker run -d ...`, and has a job stand for the container, to end as it does.
doc_detached() {
    local id word engine=()
    id=$("$@") || return
    echo "$id"
    for word; do [[ $word != run ]] || break; engine+=("$word"); done
    (
        status=$("${engine[@]}" wait "${id##*$'\n'}") || exit
        "${engine[@]}" logs --tail 25 "${id##*$'\n'}" || :
        exit "$status"
    ) </dev/null >&254 2>&1 253>&- &
    doc_started server
    doc_jobs[$!]=${BASH_LINENO[0]} doc_texts[$!]="$* $id"
}
alias doc_detached='doc_detached '

# Around code that has no guards of its own, so that its pipelines still count.
doc_unparsed() {
    [[ -o pipefail ]] && doc_pipefail=-o || doc_pipefail=+o
    set -o pipefail
}
doc_parsed() {
    local status=$?
    set "$doc_pipefail" pipefail
    return "$status"
}

# Marks the start of a step that promises files. The kernel's clock for files lags by a tick.
doc_mark() {
    local pause=0.011
    [[ $(command -p stat -c %z /proc/self/stat) != *.000000000* ]] || pause=1 # whole seconds only
    doc_folder=$PWD doc_since=${EPOCHREALTIME:-$(command -p date +%s.%6N)}
    command -p sleep "$pause"
}

# Fails unless the step wrote a match, in the folder where it began or ended. Sets doc_files.
doc_promised() { # PATTERN, as shell code
    doc_found=$(
        set +fu
        shopt -s globstar
        for doc_from in "$PWD" "$doc_folder"; do
            cd "$doc_from" && eval "set -- $1" || continue
            for doc_file; do
                [[ $doc_file = /* ]] || doc_file=$PWD/$doc_file
                command -p stat -Lc '%Z %z %n' -- "$doc_file" || :
            done
        done 2>/dev/null | command -p sort -u
    )
    local seconds time name file IFS=' ' # not before: the pattern may name the page's variables
    doc_files=()
    while read -r seconds _ time _ name; do
        time=${time#*.}
        [[ -n $name && $seconds${time::6} -ge ${doc_since//[!0-9]/} ]] || continue
        for file in "${doc_files[@]}"; do [[ ! $file -ef $name ]] || continue 2; done
        doc_files+=("$name")
    done <<<"$doc_found"
    ((${#doc_files[@]})) || { doc_why="the step did not write ${2-$1}" && return 1; }
}

# Saves its input under a name, as the reader would in an editor.
doc_save() {
    [[ $1 != ?*/* ]] || command -p mkdir -p -- "${1%/*}" || return
    command -p cat >"$1"
}

# Runs a Python block in the one interpreter that a shell's blocks share.
doc_python() { # LANGUAGE FILE LINE CODE
    local IFS=$' \n' program name status line
    program=$(command -v python3 || command -v python) || {
        echo "python3: command not found" >&2
        return 127
    }
    # Activating a virtual environment calls for that environment's interpreter.
    if [[ $program != "${doc_program-}" || -z ${doc_pipes_PID-} ]]; then
        [[ -z ${doc_pipes_PID-} ]] || kill "$doc_pipes_PID"
        {
            coproc doc_pipes {
                exec "$program" -u -c "$doc_interpreter" "${doc_key-}" '' 3<&0 4>&1 </dev/null >&5 2>&6
            }
        } 5>&1 6>&2 2>/dev/null
        doc_program=$program
        disown
    fi
    doc_busy=$doc_pipes_PID
    {
        printf '%s\0' "${doc_updating-}" "$@" "$PWD"
        for name in $(compgen -e); do printf '%s=%s\0' "$name" "${!name-}"; done
        printf '\0'
    } >&"${doc_pipes[1]}"
    read -r status line <&"${doc_pipes[0]}" || {
        echo "The Python interpreter ended." >&2
        doc_program='' status=1
    }
    doc_busy=''
    ((status == 0)) || doc_where=${line:+=$line}
    return "$status"
}
