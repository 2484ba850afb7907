# shellcheck shell=bash disable=SC2016,SC2034,SC2154
# What a downloaded script needs beside shared.sh. The same rule for paragraphs holds.

doc_begin() {
    local copy
    exec 253>&2 251<&0 246<<<ok 245<<<ok
    # Programs do not inherit bash's own copy of standard error, so no daemon holds a log open.
    for copy in {10..19}; do
        [[ ! /dev/fd/$copy -ef /dev/fd/253 ]] || { exec 253>&"$copy" && break; }
    done 2>/dev/null
    exec 254>&253
    shopt -s expand_aliases
    doc_stop='exit "$doc_failed"' doc_title='' doc_finished='' doc_scratch='' doc_capturing='' doc_endings=()
    doc_at_exit 0 doc_end
    trap 'exit 130' INT
    trap 'exit 143' TERM HUP
    doc_watch
}
# Starts a step. With nobody at the keyboard, a shell that opens unforeseen reads a line that fails.
doc_step() { # TITLE [EXPECTED_STATUS]
    doc_still_sound || exit 1
    doc_title=$1 doc_allowed=${2-} doc_met='' doc_why='' doc_where=''
    [[ -t 251 ]] || exec <<<'echo "This script cannot follow you into that shell." >&2; exit 97'
}
doc_report() {
    doc_release
    echo "${doc_title:-The script} failed: $3" >&253
    read -r -u 246 || :
}
# Bash can lose a subshell's signal, and `||` can hide a status, so a failure also takes the word on 246.
doc_still_sound() {
    if read -r -u 246 doc_each; then exec 246<<<ok; else doc_failed=1 && exec 246<<<ok && return 1; fi
}
doc_note() { :; }
# Unless it was begun by a try, this also takes the word on 245, which no retry puts back.
doc_dropped() {
    [[ -n ${doc_left-} ]] || read -r -u 245 || :
    doc_report "$@"
    kill -URG "$$"
}
doc_release() {
    [[ -n $doc_capturing ]] || return 0
    doc_capturing=''
    exec >&247 2>&248 247>&- 248>&-
    command -p cat "$doc_scratch/output"
}
doc_end() {
    local status=$doc_exit ending
    trap - EXIT URG
    doc_release
    exec 2>&253
    doc_still_sound && read -r -u 245 && [[ -n $doc_finished ]] || status=$((status ? status : 1))
    [[ -n $doc_finished$doc_failed ]] || doc_report "$status" 0 "it ended the shell"
    for ending in "${doc_endings[@]}"; do
        doc_failed=''
        exec 246<<<ok
        # Unlike `( )`, this kind of subshell still knows the jobs, so `kill %1` works.
        { ending=$(exec >&244 244>&- && doc_note() { doc_report "$@"; } && "$ending"); } 244>&1
    done
    doc_stop_jobs
    [[ -z ${doc_exits[3 * $$ + 1]-} ]] || (eval "${doc_exits[3 * $$ + 1]}")
    [[ -z $doc_scratch ]] || command -p rm -rf "$doc_scratch"
    ((status)) || [[ -z ${doc_proof-} ]] || echo "$doc_proof"
    exit "$status"
}
doc_stop_jobs() {
    local job patience IFS=$'\n'
    for job in $(jobs -p); do kill -- "-$job" || kill "$job" || :; done
    for ((patience = 100; patience; patience--)); do
        doc_any_job_runs || return 0
        command -p sleep 0.1
    done
    for job in $(jobs -p); do kill -KILL -- "-$job" || kill -KILL "$job" || :; done
} 2>/dev/null
# Bash goes on listing a job as running if a signal came just as `wait` heard of its end.
doc_any_job_runs() {
    local line
    while IFS='' read -r line; do
        [[ ! $line =~ ^(\[[0-9]+\])?[-+\ ]+([0-9]+) || ! -e /proc/${BASH_REMATCH[2]} ]] || return 0
    done <<<"$(jobs -lr)"
    return 1
}

doc_make_scratch() {
    [[ -n $doc_scratch ]] || doc_scratch=$(command -p mktemp -d)
}

doc_exited_as_promised() {
    [[ -n $doc_met ]] || { doc_why="exit status 0, but the page says $doc_allowed" && return 1; }
}

# Holds output back, for comparing it with the page's.
doc_capture() {
    local status=$?
    doc_make_scratch || return
    exec 247>&1 248>&2 >"$doc_scratch/output" 2>&1
    doc_capturing=1
    return "$status"
}
# In the expected text, `...` stands for any text, and alone on a line for any number of lines.
doc_expect() {
    local status=$? LC_ALL=C pattern rest piece first=1
    pattern=$'\n'$(doc_as_seen)$'\n'
    doc_release
    rest=$'\n'$(doc_as_seen <"$doc_scratch/output")$'\n'
    [[ $rest != $'\n\n' ]] || rest=$'\n'
    doc_why=$'the output is not what the page shows:'${pattern%$'\n'}
    while [[ $pattern = *...* ]]; do
        piece=${pattern%%...*} pattern=${pattern#*...}
        [[ -z $first || $rest = "$piece"* ]] || return 1
        [[ $rest =~ "$piece"(.*) ]] || return 1
        rest=${BASH_REMATCH[1]} first=''
        [[ $piece != *$'\n' || $pattern != $'\n'* ]] || rest=$'\n'$rest
    done
    [[ $rest = "$pattern" || (-z $first && $rest = *"$pattern") ]] || return 1
    doc_why=''
    return "$status"
}
# Text as a terminal leaves it: no colour, no overwritten progress bar, no trailing space.
doc_as_seen() {
    local line before begun='' escape=$'\e(\\[[0-?]*[ -/]*[@-~]|][^\a\e]*(\a|\e\\\\)|\\(B)'
    while IFS='' read -r line || [[ -n $line ]]; do
        [[ $line != *": line "* || ! $line =~ ^("$0"|bash|environment|main):\ (eval:\ )?line\ [0-9]+:(.*) ]] ||
            line=bash:${BASH_REMATCH[3]}
        while [[ $line = *$'\e'* && $line =~ $escape ]]; do line=${line//"${BASH_REMATCH[0]}"/}; done
        while [[ $line = *$'\t'* ]]; do
            before=${line%%$'\t'*} line=${line#*$'\t'}
            printf -v line '%s%*s%s' "$before" "$((8 - ${#before} % 8))" '' "$line"
        done
        while [[ $line = *[$' \r'] ]]; do line=${line%?}; done
        begun=${begun:-${line##*$'\r'}}
        [[ -z $begun ]] || printf '%s\n' "${line##*$'\r'}"
    done
}

# Fails unless each JSON report that the step wrote gives the figure this value.
doc_equals() { # NAME VALUE
    local file
    [[ -z ${EXECDOCS_STAGE-} ]] || return 0 # a rehearsal's reports hold no figures
    for file in "${doc_files[@]}"; do
        [[ $(<"$file") =~ \""$1"\"[[:space:]]*:[[:space:]]*"$2"(\.0*)?[^0-9.e] ]] ||
            { doc_why="$1 is not $2 in $file" && return 1; }
    done
}

# Fails unless the CSV reports that the step wrote have this many rows below their headers.
doc_rows() {
    local file rows=0
    [[ -z ${EXECDOCS_STAGE-} ]] || return 0 # a rehearsal's reports hold no figures
    for file in "${doc_files[@]}"; do
        rows=$((rows - 1 + $(command -p grep -c '[^[:space:],;]' "$file" || :)))
    done
    ((rows == $1)) || { doc_why="${doc_files[*]} has $rows rows, not $1" && return 1; }
}

doc_retry() { # TIMES FUNCTION
    local doc_left doc_status doc_earlier=("${!doc_jobs[@]}")
    for ((doc_left = $1; doc_left >= 0; doc_left--)); do
        doc_failed=''
        exec 246<<<ok
        eval "$2"
        doc_status=$doc_failed doc_failed=''
        [[ -n $doc_status ]] || return 0
        # No retry undoes the failure of an earlier step's job.
        for doc_each in "${doc_earlier[@]}"; do [[ -z ${doc_lost[doc_each]-} ]] || break 2; done
    done
    doc_failed=$doc_status
    return "$doc_status"
}

# Tries the check until it succeeds. Gives up if a server fails first.
doc_await() { # SECONDS CHECK
    local doc_limit=$((SECONDS + $1))
    until (eval "$2") >/dev/null 2>&1 </dev/null; do
        doc_check_jobs || return
        ((SECONDS < doc_limit)) || { doc_why="not ready after $1 seconds" && return 1; }
        command -p sleep 0.5
    done
    doc_newest=-9
}

doc_confirm_reboot() {
    local answer=''
    echo -n "The next step reboots this machine. Reboot now? [y/N] " >&253
    read -r answer <&251 || echo >&253
    [[ $answer = [yY]* ]] || { doc_why="you did not agree to the reboot, so it has not run" && return 1; }
}

# Runs a function that opens a shell, and has that shell run the steps on this function's input.
# The shell has to prove that it ran them all.
doc_follow() {
    local doc_word="passed-$$-$RANDOM$RANDOM"
    doc_make_scratch || return
    {
        echo '[ -z "$BASH" ] || set +o emacs +o vi +o history; PS1= PS2='
        echo "exec bash -c 'eval \"\$(cat <&9)\"' 9<<'$doc_word' </dev/null"
        # shellcheck disable=SC2046
        (IFS=$'\n' && declare -f $(compgen -A function doc_))
        alias doc_stopping doc_detached 2>/dev/null || :
        declare -p doc_unwind doc_trap doc_interpreter doc_since doc_folder 2>/dev/null || :
        echo "$doc_fresh doc_proof=$doc_word; doc_begin; doc_title=$(printf %q "$doc_title")"
        echo '[[ ! -r ~/.bashrc ]] || . <(doc_as_interactive ~/.bashrc); doc_watch'
        command -p cat
        echo "$doc_word"
    } >"$doc_scratch/steps"
    "$1" <"$doc_scratch/steps" | while IFS='' read -r line || [[ -n $line ]]; do
        if [[ $line = *"$doc_word"?($'\r') && $line != *=* ]]; then
            printf %s "${line%"$doc_word"*}" && : >"$doc_scratch/$doc_word"
        else
            printf '%s\n' "$line"
        fi
    done
    local status=${PIPESTATUS[0]}
    ((status == 0)) || return "$status"
    [[ -e $doc_scratch/$doc_word ]] || { doc_why="no shell ran the steps that were meant for it" && return 1; }
}
