# shellcheck shell=bash disable=SC2015,SC2016,SC2034,SC2119,SC2120,SC2154
# What counts as a failure, for the runner and for downloaded scripts alike. helpers.py sends a
# paragraph only where one of its functions is named, so a blank line ends a unit of sending.
# A page may have changed PATH, IFS and any option. Each front supplies doc_report, doc_note and
# doc_dropped, which announce a failure, and $doc_stop, which abandons the step.

# Makes any failure stop the step, in functions, loops and subshells too.
doc_watch() {
    set -E
    # shellcheck disable=SC2064
    trap "$doc_trap" ERR
    trap '{ doc_fail 1 0 "a command substitution failed" || eval "$doc_unwind"; } 2>/dev/null' URG
    [[ ${doc_mailbox-} = "$$" ]] || { exec 243<<<'' && doc_mailbox=$$; } || :
}
doc_failed='' doc_allowed='' doc_met='' doc_why='' doc_where='' doc_own='' doc_page_trap=''
doc_asking='' doc_errexit=''
doc_trap='{ doc_error "$?" "$LINENO" "${PIPESTATUS[@]}" || eval "$doc_unwind"; } 2>/dev/null'
doc_unwind='((BASH_SUBSHELL == 0)) && doc_can_return || exit "$doc_failed"
case ${FUNCNAME-} in "") eval "$doc_stop" ;; doc_retry) ;; *) return "$doc_failed" ;; esac'
# Whether a failing function may be left by `return`. Bash crashes at its next `exit` after a
# `return` from inside `time`, unless an `eval` encloses the call. One does in the runner, which
# sets no doc_title, and in a script's retries, which set doc_left.
doc_can_return() {
    [[ -z ${doc_title-} || -n ${doc_left-} || $(declare -f "${FUNCNAME[1]-}") != *' time '* ]]
}
# The ERR trap. It succeeds if the failure does not count.
doc_error() { # STATUS LINE PIPESTATUS...
    local status=$1 line=${doc_where:-$2} why=$doc_why source=${BASH_SOURCE[1]-${BASH_SOURCE[0]}} each
    [[ -z $doc_asking ]] || { doc_asking='' && return 0; }
    # Our own functions answer through their status. A script runs the page's EXIT trap in doc_end.
    [[ ${FUNCNAME[1]-} != doc_* || ${FUNCNAME[1]}${doc_tidying+:trap} = doc_end:trap ]] || return 0
    if [[ $source != "${BASH_SOURCE[0]}" ]]; then
        # A sourced file answers for itself, through its status, but for the lines that the page
        # wrote. doc_own is a pattern for its name, and how many of its last lines those are.
        # shellcheck disable=SC2053
        [[ -n $doc_own && ${source##*/} = ${doc_own%:*} ]] || return 0
        [[ $doc_own = *:all ]] || (($2 + ${doc_own#*:} > $(command -p wc -l <"$source"))) || return 0
        line=0
    fi
    doc_why='' doc_where=''
    if ((status == 141 && $# > 3)); then # a pipeline was cut short: judged right after this
        [[ $- != *e* ]] || { set +e && doc_errexit=1; }
        return 0
    fi
    for each in "${@:3}"; do ((each != 126 && each != 127)) || status=$each; done
    [[ -z $doc_page_trap ]] || (eval "$doc_page_trap") || :
    if [[ -n ${doc_tidying+set} ]]; then # in the page's EXIT trap, which was set at this line
        [[ -z $doc_tidying || $status != 12[67] ]] ||
            doc_dropped "$status" "$doc_tidying" "the EXIT trap cannot run a program"
        return 0
    fi
    if [[ $status = "$doc_allowed" && -z $why ]] && ((BASH_SUBSHELL == 0)); then
        doc_met=1
        return 0
    fi
    doc_fail "$status" "$line" "${why:-exit status $status${doc_allowed:+, but the page says $doc_allowed}}"
}
# A subshell only notes its failure, since whoever started it may handle its status.
doc_fail() { # STATUS LINE PROBLEM
    if ((BASH_SUBSHELL)); then doc_note "$@"; elif [[ -z $doc_failed ]]; then doc_report "$@"; fi
    doc_failed=$1
    return 1
}

# Says that the run cannot vouch for something. The runner has its own.
doc_unchecked() { # LINE REASON
    echo "Not checked: $2" >&253
}

# A subshell cannot set the shell's variables, so it posts code for the shell to run. The mailbox
# is a here-string, which doc_watch has opened.
doc_post() { # CODE
    [[ -w /proc/self/fd/243 ]] || command -p chmod u+w /proc/self/fd/243 # as in bash 5.0
    printf '%s\n' "$1" >>/proc/self/fd/243 || :
} 2>/dev/null
doc_read_mail() {
    local message
    ((BASH_SUBSHELL)) || while IFS='' read -r -u 243 message; do eval "$message"; done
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

# After `a` in `a && break`, and after its loop, which fails if the last `a` did.
doc_try() { # LOOP
    doc_tries[$1]=$?:${BASH_LINENO[0]}
    return "${doc_tries[$1]%:*}"
} 2>/dev/null
doc_tried() { # LOOP
    local status=$? last=${doc_tries[$1]-0:}
    doc_tries[$1]=0:
    [[ $last != 0:* ]] || return "$status"
    status=${last%:*} doc_where=${last#*:}
    [[ $status = "$doc_allowed" ]] || doc_why="no try succeeded, and the last had exit status $status"
    return "$status"
} 2>/dev/null

# For the variables that a page expands into a shell's code, since they may hold code themselves.
# Prints what makes a new bash stop at a failure in that code. Says so if one could go unseen.
doc_expanded() { # bash|same|other VALUE
    local code=$2 hidden=$'&|`|[$<>]\\(|\1.*[;\n]|(^|[;\n]) *! ' plain several=$'[;|\n]'
    plain="'[^']*'"'|\\.|"(\\.|[^"\\])*"|[<>]&|&>|\$\(\('
    while [[ $code =~ $plain ]]; do
        case ${BASH_REMATCH[0]} in \"*'$('[!\(]* | \"*\`*) code+='`' ;; esac
        code=${code/"${BASH_REMATCH[0]}"/_}
    done
    while [[ $code = *[$' ;\n'] ]]; do code=${code%?}; done
    code=${code//$'&&\n'/'&&'} code=${code//'&&'/$'\1'} code=${code//'||'/_} code=${code//'|&'/|}
    if [[ $code =~ $hidden || $2 =~ sh\ -[a-z]*c\ .*$several || ($1 = other && $code =~ $several) ]]; then
        doc_unchecked "${BASH_LINENO[0]}" "cannot guard code that is in a variable, or that only bash can parse"
    fi
    [[ $1 = bash && $code =~ $several ]] || return 0
    [[ $code != *'|'* ]] || printf 'set -o pipefail; trap "[ \\$? != 141 ] || exit 0" EXIT; '
    # Not in a sourced file, not for a writer that was cut off, and not for arithmetic.
    printf "set -E; trap '%s' ERR; " 'case $?:${BASH_COMMAND::2}:${BASH_SOURCE-} in 141:* | 1:\(\(:*) ;; *: | *:environment | *:main | *:"${0}") exit ;; esac'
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

# Registers code for this shell or subshell to run as it ends. There are three turns: 0 checks its
# jobs, 1 is the page's own EXIT trap, and 2 decides its status. The code is stored by process id,
# since a job that is signalled as it starts still has its parent's trap.
doc_at_exit() { # TURN CODE
    doc_exits[3 * BASHPID + $1]=$2
    trap 'doc_exit=$? doc_new_exit=
for doc_turn in 0 1 2; do eval "${doc_exits[3 * BASHPID + doc_turn]-}"; done
[[ -z $doc_new_exit ]] || exit "$doc_new_exit"' EXIT
}

# For a part of a pipeline that may stop reading: it ends with 141 if more input was still coming.
doc_reader() {
    doc_at_exit 2 'doc_reader_ends "$doc_exit"'
} 2>/dev/null
doc_reader_ends() {
    local LC_ALL=C more=0
    if read -r -d '' -n 1 -t 5; then read -r -N 262144 -t 1 && more=1 || more=$(($? > 128)); fi
    exit "$(($1 && $1 != 141 ? $1 : more ? 141 : 0))"
} 2>/dev/null

# For a $(...) whose status bash would drop. Statuses up to the argument are answers, not failures.
doc_checked() {
    [[ -n ${doc_tidying+set} ]] || doc_at_exit 2 "doc_checked_ends \$doc_exit ${1-0} ${BASH_LINENO[0]}"
} 2>/dev/null
doc_checked_ends() { # STATUS HIGHEST_ANSWER LINE
    [[ $1 -gt $2 && $1 != 141 && $1 != "$doc_allowed" ]] || return 0
    doc_dropped "$1" "$3" "exit status $1 in a command substitution"
} 2>/dev/null

# Ends a function's false condition. It is false if the caller tests the function, and otherwise true.
# Bash skips the ERR trap inside a tested function, so a trial `false` tells which it is.
doc_declined() {
    local options=$-
    set +e
    doc_asking=1
    false
    [[ $options != *e* ]] || set -e
    [[ -z $doc_asking ]] || { doc_asking='' && return 1; }
} 2>/dev/null

# After code that may have set a trap: keeps that trap, and goes on watching. With an argument, the
# trap is the page's own, so a program that it cannot run is a failure.
doc_rewatch() {
    local status=$? current tidy="doc_tidy ${1:+${BASH_LINENO[0]}}"
    eval "current=($(trap -p ERR))"
    [[ ${current[2]-} = "$doc_trap" ]] || doc_page_trap=${current[2]-}
    doc_watch
    eval "current=($(trap -p EXIT))"
    if [[ ${current[2]-} != *doc_exits* && -n ${current[2]-}${doc_exits[*]-} ]]; then
        doc_at_exit 1 "${current[2]:+$tidy; (exit \$doc_exit) && :; ${current[2]}}"
    fi
    return "$status"
} 2>/dev/null
doc_tidy() { # [LINE]
    doc_tidying=${1-} doc_exit=${doc_exit-0}
    # shellcheck disable=SC2317
    wait() { builtin wait "$@" || :; } # its 127 means only that the job is not this process's
}

# Prints a start-up file so that it does what it would at a prompt. Many return early otherwise.
doc_as_interactive() {
    local line sourcing='^(.*(^|[ ;])(\.|source) +)([^ ;]*bashrc"?)(.*)'
    [[ -r $1 ]] || { printf 'cat %q; return\n' "$1" && return; }
    echo 'PS1=${PS1:-$ }'
    while IFS='' read -r line || [[ -n $line ]]; do
        [[ ! $line =~ $sourcing ]] ||
            line="${BASH_REMATCH[1]}<(doc_as_interactive ${BASH_REMATCH[4]})${BASH_REMATCH[5]}"
        printf '%s\n' "${line//\$-/\$-i}"
    done <"$1"
    echo :
} 2>/dev/null

# Notes the job that has just started, so that its failure is not lost. A server is never awaited.
# The arrays are by process id. A job that a subshell has left behind has the owner 0.
doc_started() { # [server]
    doc_note_job "$!" "${BASH_LINENO[0]}" "${1-job}" "$BASHPID"
} 2>/dev/null
doc_jobs=() doc_kinds=() doc_owners=() doc_texts=() doc_stopped=() doc_aimed_at=() doc_newest=-9
doc_note_job() { # PID LINE KIND OWNER [COMMAND_LINE]
    doc_jobs[$1]=$2 doc_kinds[$1]=$3 doc_owners[$1]=$4 doc_texts[$1]=${5-} doc_newest=$SECONDS
    ((BASH_SUBSHELL == 0)) || doc_at_exit 0 doc_leaves_jobs
}
# Waits for a job, and fails if that failed without being stopped by the page.
doc_reap() { # PID
    local status=0 line=${doc_jobs[$1]-} kind=${doc_kinds[$1]-job}
    [[ ${doc_owners[$1]-} = 0 ]] || wait "$1" 2>/dev/null || status=$?
    doc_read_mail
    [[ ${doc_owners[$1]-} != 0 ]] || status=${doc_statuses[$1]-0}
    unset "doc_jobs[$1]"
    [[ $status != 0 && -z ${doc_stopped[$1]-} && ${doc_aimed_at[$1]-} != *" $status "* ]] || return 0
    if [[ $status = unknown ]]; then
        doc_unchecked "$line" "the container was removed before its exit status could be read"
        return 0
    fi
    [[ $kind != container ]] || eval "${doc_engine_of[$1]} logs --tail 25 ${doc_texts[$1]##* }" || :
    doc_lost[$1]=1 doc_where=$line doc_why="the $kind exited with status $status"
    return "$status"
}
# Fails if a job has. With an argument, this is the last look, so new jobs first get a second.
doc_check_jobs() {
    local job
    doc_read_mail
    (($# == 0)) || doc_settle
    for job in "${!doc_jobs[@]}"; do
        # In a trap, a bare `return` would give the status from before the trap.
        doc_runs "$job" || doc_reap "$job" || return "$?"
    done
} 2>/dev/null
# Whether the job runs, or is for another process to reap.
doc_runs() { # PID
    if [[ ${doc_owners[$1]} = 0 ]] && ((BASH_SUBSHELL == 0)); then
        [[ -z ${doc_statuses[$1]-} && -e /proc/$1 ]]
    else
        [[ ${doc_owners[$1]} != "$BASHPID" || -e /proc/$1 ]]
    fi
}
doc_settle() {
    local job id tenths=$((SECONDS > doc_newest + 1 ? 0 : 10))
    for job in "${!doc_jobs[@]}"; do
        while ((tenths-- > 0)) && doc_runs "$job"; do command -p sleep 0.1 && doc_read_mail; done
    done
    # On a busy machine, a container may have ended some time before its watcher says so.
    for job in "${!doc_engine_of[@]}"; do
        id=${doc_texts[job]##* } tenths=100
        [[ -n ${doc_jobs[job]-} && $(eval "${doc_engine_of[job]} inspect -f '{{.State.Running}}' $id" || :) != true ]] || continue
        while ((tenths-- > 0)) && doc_runs "$job"; do command -p sleep 0.1 && doc_read_mail; done
    done
}
# As a subshell ends, it fails if one of its jobs has, and hands the others over to the shell.
doc_leaves_jobs() {
    local job
    doc_check_jobs || doc_fail "$?" "$doc_where" "$doc_why" || doc_exit=$doc_failed doc_new_exit=$doc_failed
    for job in "${!doc_jobs[@]}"; do
        [[ ${doc_owners[job]} = "$BASHPID" ]] || continue
        doc_post "doc_note_job $job ${doc_jobs[job]} job 0"
    done
} 2>/dev/null

# Only its parent can learn a job's status, and a subshell may end before its jobs. So such a job
# gets a parent that stays, and posts a failure. To the page, that parent is the job: it passes
# signals on, ends with the same status, and takes the job along if it is killed.
doc_shadow() {
    local job=$! signal status=0
    doc_let_go
    for signal in HUP TERM USR1 USR2; do
        # shellcheck disable=SC2064
        trap "kill -$signal $job" "$signal"
    done
    trap '' PIPE
    exec 242> >(trap '' HUP TERM && read -r || kill -KILL "$job")
    while [[ -e /proc/$job ]]; do wait "$job" || :; done
    wait "$job" || status=$?
    echo >&242
    ((status == 0)) || doc_post "doc_statuses[$BASHPID]=$status"
    exit "$status"
}
# Takes the place of doc_started, and first waits until that parent is ready for a signal.
doc_started_shadow() {
    until [[ -e /proc/$!/fd/242 || ! -e /proc/$! ]]; do command -p sleep 0.002; done
    doc_note_job "$!" "${BASH_LINENO[0]}" job "$BASHPID"
} 2>/dev/null

# For a process of ours that lives on: it closes all but the mailbox, so that no reader waits for it.
doc_let_go() {
    local descriptor
    set +efuvx
    trap - ERR
    for descriptor in "/proc/$BASHPID/fd/"*; do
        descriptor=${descriptor##*/}
        ((descriptor == 243)) || exec {descriptor}>&-
    done
    exec </dev/null >/dev/null 2>&1
}

# Sets `found` to a process and all that descend from it, but for the caller. With `new`, it leaves
# out this shell's jobs, and what it started before the caller. The other arrays are by process id.
doc_find_processes() { # PID [new]
    local stat line pid next since=0 field IFS=' '
    found=("$1") children=() threads=() running=()
    set +f
    (($# == 1)) || { read -r line <"/proc/$BASHPID/stat" && read -r -a field <<<"${line##*) }" && since=${field[19]}; }
    for stat in /proc/[0-9]*/stat; do
        read -r line <"$stat" || continue
        # shellcheck disable=SC2206
        field=(${line##*) }) pid=${line%% *}
        [[ $pid != "$BASHPID" ]] || continue
        [[ ${field[1]} != "$$" || $# = 1 || (${field[19]} -ge $since && -z ${doc_jobs[pid]-}) ]] || continue
        children[field[1]]+=" $pid" threads[pid]=${field[17]}
        [[ ${field[0]} = S ]] || running[pid]=1
    done
    for ((next = 0; next < ${#found[@]}; next++)); do
        # shellcheck disable=SC2206
        found+=(${children[found[next]]-})
    done
}

# Around a command with `>(...)` or `<(...)`, to wait for that process. It inherits a pipe, and so
# closes it by ending. These nest, so each has a pipe of its own.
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
    local line word words children pid job='' texts=() marks='' signals=' 129 130 143 unknown ' IFS=$' \n'
    # Reported at once, since `kill ... || true` forgives only the kill.
    doc_check_jobs || doc_fail "$?" "$doc_where" "$doc_why" || return "$doc_failed"
    while read -r line; do
        [[ ! $line =~ ^\[([0-9]+)\][-+\ ]*([0-9]+) ]] || job=${BASH_REMATCH[2]} line="%${BASH_REMATCH[1]} $line"
        [[ -z $job ]] || texts[job]+=" $line -$job "
    done <<<"$(jobs -l)"
    for job in "${!doc_jobs[@]}"; do
        [[ -e /proc/$job ]] || continue
        line="${texts[job]-} ${doc_texts[job]-} " children=''
        read -r children <"/proc/$job/task/$job/children" || :
        for pid in $job $children; do mapfile -d '' words <"/proc/$pid/cmdline" && line+="${words[*]} "; done
        for word in "${@:2}"; do
            case $word in
            %[0-9]*) [[ $line = *" $word "* ]] || continue ;;
            %*) ;;
            docker | podman | stop | kill | rm) continue ;;
            *[!0-9-]*) [[ $word != -* && $line =~ $word ]] || continue ;;
            *) [[ ${word#-} = "$job" ]] || continue ;;
            esac
            marks+="doc_stopped[$job]=1; "
        done
    done 2>/dev/null
    # If it names none of them, any job that runs now may end by its signal.
    [[ ! $* =~ -9|KILL|fuser|docker|podman ]] || signals+='137 '
    [[ -n $marks ]] || for job in "${!doc_jobs[@]}"; do marks+="doc_aimed_at[$job]+='$signals'; "; done
    eval "$marks"
    ((BASH_SUBSHELL == 0)) || doc_post "$marks"
    "$@"
}
alias doc_stopping='doc_stopping ' # so that the next word may be an alias too

# Runs a `docker run -d ...` that is a step's server. A job stands for the container, and ends as it does.
doc_detached() {
    local id engine
    doc_run_container "$@" || return
    (
        status=$(eval "$engine wait $id") || exit
        eval "$engine logs --tail 25 $id" || :
        exit "$status"
    ) </dev/null >&254 2>&1 253>&- &
    doc_started server
    doc_jobs[$!]=${BASH_LINENO[0]} doc_texts[$!]="$* $id"
}
alias doc_detached='doc_detached '
# Sets the caller's `id`, and `engine` to the words before `run`.
doc_run_container() {
    local word
    id=$("$@") || return
    echo "$id"
    id=${id##*$'\n'} engine=''
    for word; do [[ $word != run ]] || break; printf -v engine '%s %q' "$engine" "$word"; done
}

# The same in any other step. Its watcher is no job of this shell, so `$!` and `%1` stay the page's.
doc_detached_job() {
    local id engine note IFS=' '
    doc_run_container "$@" || return
    (
        doc_watch_container &
        printf -v note 'doc_note_job %s %s container 0 %q; doc_engine_of[%s]=%q' \
            "$!" "${BASH_LINENO[0]}" "$* $id" "$!" "$engine"
        doc_post "$note"
    )
}
alias doc_detached_job='doc_detached_job '
doc_watch_container() {
    local status=''
    doc_let_go
    exec 3< <(eval "$engine wait $id" & trap 'kill $!' TERM; wait)
    until read -r -t 1 -u 3 status || (($? == 1)); do
        [[ -e /proc/$$ ]] || { kill "$!"; return; } # a script leaves its containers running
    done
    doc_post "doc_statuses[$BASHPID]=${status:-unknown}"
}

# Around code that has no guards of its own, so that its pipelines still count.
doc_unparsed() {
    [[ -o pipefail ]] && doc_pipefail=-o || doc_pipefail=+o
    set -o pipefail
}
doc_parsed() {
    local status=$?
    set "$doc_pipefail" pipefail
    return "$((status == 141 ? 0 : status))"
}

# Marks the start of a step that promises files, and notes those that are there already. The
# kernel's clock for files lags by a tick.
doc_mark() { # PATTERN...
    # BusyBox's `stat` has whole seconds only.
    [[ -n ${doc_tick-} || $(command -p stat -c %z /proc/self/stat) != *.000000000* ]] || doc_tick=1
    doc_folder=$PWD doc_since=${EPOCHREALTIME:-$(command -p date +%s.%6N)}
    doc_before=$(doc_list_matches "$@")
    command -p sleep "${doc_tick:=0.011}"
}
# A line for each file that matches, here or where the step began: when it last changed in any way,
# when its text did, what tells it from another file, and its name.
doc_list_matches() { # PATTERN..., as shell code; call it in a subshell
    set +fu
    shopt -s globstar
    builtin printf -v doc_patterns '%s ' "$@"
    doc_paths=()
    for doc_from in "$PWD" "$doc_folder"; do
        cd "$doc_from" && eval "set -- $doc_patterns" || continue
        for doc_file; do
            [[ $doc_file = /* ]] || doc_file=$PWD/$doc_file
            [[ ! -e $doc_file ]] || doc_paths+=("$doc_file")
        done
    done
    for ((doc_each = 0; doc_each < ${#doc_paths[@]}; doc_each += 200)); do # a command's length is limited
        command -p stat -Lc '%Z %z|%Y %y|%i %s %w|%n' -- "${doc_paths[@]:doc_each:200}" || :
    done
} 2>/dev/null

# Fails unless the step wrote a match, in the folder where it began or ended. Sets doc_files.
doc_promised() { # PATTERN, as shell code, and as the page has it
    doc_found=$(doc_list_matches "$1")
    local changed written identity name file # not before: the pattern may name the page's variables
    doc_files=()
    while IFS='|' read -r changed written identity name; do
        doc_is_recent "$changed" || continue
        # A file with old text was put here by `mv`, `tar` or `cp -p`, or has only a new mode.
        if ! doc_is_recent "$written"; then
            [[ ${doc_before-}$'\n' != *"|$written|$identity|$name"$'\n'* ]] || continue
            [[ ${doc_before-}$'\n' = *"|$name"$'\n'* ]] ||
                doc_is_recent "$(command -p stat -Lc '%Y %y' -- "${name%/*}/")" || continue
        fi
        for file in "${doc_files[@]}"; do [[ ! $file -ef $name ]] || continue 2; done
        doc_files+=("$name")
    done <<<"$doc_found"
    ((${#doc_files[@]})) || { doc_why="the step did not write ${2-$1}" && return 1; }
}
doc_is_recent() { # 'SECONDS DATE TIME ZONE', as stat prints them
    local fraction=${1#*.}
    [[ -n $1 && ${1%% *}${fraction::6} -ge ${doc_since//[!0-9]/} ]]
}

# Saves its input under a name, as the reader would in an editor.
doc_save() {
    [[ $1 != ?*/* ]] || command -p mkdir -p -- "${1%/*}" || return
    command -p cat >"$1"
}

# Runs a Python block in the one interpreter that a shell's blocks share.
doc_python() { # LANGUAGE LINE CODE
    local program
    program=$(command -v python3 || command -v python) || {
        echo "python3: command not found" >&2
        return 127
    }
    # Activating a virtual environment calls for that environment's interpreter.
    if [[ $program != "${doc_program-}" || -z ${doc_pipes_PID-} ]]; then
        doc_end_python || return
        [[ -z ${doc_pipes_PID-} ]] || kill "$doc_pipes_PID"
        {
            coproc doc_pipes {
                exec "$program" -u -c "$doc_interpreter" "${doc_key-}" '' 3<&0 4>&1 </dev/null >&5 2>&6
            }
        } 5>&1 6>&2 2>/dev/null
        doc_program=$program doc_python_ends=doc_end_python
        disown
    fi
    doc_ask_python "$@"
}
# After the last block: fails if something that a block left running has failed.
doc_end_python() {
    [[ -z ${doc_program-} || -z ${doc_pipes_PID-} ]] || doc_ask_python end 0 ''
}
doc_ask_python() {
    local IFS=$' \n' name status line='' unchecked=''
    doc_busy=$doc_pipes_PID
    {
        printf '%s\0' "${doc_updating-}" "$@" "$PWD"
        for name in $(compgen -e); do printf '%s=%s\0' "$name" "${!name-}"; done
        printf '\0'
    } >&"${doc_pipes[1]}"
    read -r status line unchecked <&"${doc_pipes[0]}" || {
        echo "The Python interpreter ended." >&2
        doc_program='' status=1
    }
    doc_busy=''
    [[ -z $unchecked ]] || doc_unchecked "=$line" "$unchecked"
    ((status == 0 || line == 0)) || doc_where="=$line"
    return "$status"
}
